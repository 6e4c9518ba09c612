package org.csprop.tls.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Addresses are only data here; nothing connects to them. */
class DestinationsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0.0.0",
        "127.0.0.1",
        "127.9.9.9",
        "10.0.0.1",
        "172.16.0.1",
        "172.31.255.255",
        "192.168.1.1",
        "169.254.169.254",
        "100.64.0.1",
        "192.0.0.192",
        "198.19.0.1",
        "224.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "::10.0.0.1",
        "::ffff:10.0.0.1",
        "fe80::1",
        "fec0::1",
        "fd00:ec2::254",
        "ff02::1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
        "2001::1"
      })
  void aPrivateAddressIsRefusedUnlessNamed(String text) throws Exception {
    InetAddress address = InetAddress.getByName(text);
    assertThat(new Destinations(List.of()).allows(address)).isFalse();
    assertThat(new Destinations(List.of("0.0.0.0/0", "::/0")).allows(address)).isFalse();
    assertThat(new Destinations(List.of(address.getHostAddress())).allows(address)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"9.9.9.9", "172.32.0.1", "100.128.0.1", "223.1.1.1", "2620:fe::fe"})
  void aPublicAddressIsAllowedUnlessAListLeavesItOut(String text) throws Exception {
    InetAddress address = InetAddress.getByName(text);
    assertThat(allows(address, other -> false)).isTrue();
    assertThat(allows(address, other -> false, "10.0.0.0/8", "0.0.0.0/0", "::/0")).isTrue();
    assertThat(allows(address, other -> false, "10.0.0.0/8")).isFalse();
    assertThat(allows(address, address::equals)).isFalse();
    assertThat(allows(address, address::equals, text)).isTrue();
  }

  @Test
  void theMachinesOwnNetworksAreKnown() throws Exception {
    assertThat(Destinations.isOnOwnLinks(InetAddress.getByName("127.1.2.3"))).isTrue();
    assertThat(Destinations.isOnOwnLinks(InetAddress.getByName("224.0.0.1"))).isFalse();
  }

  private static boolean allows(
      InetAddress address, Predicate<InetAddress> isOnLink, String... cidrs) {
    return new Destinations(List.of(cidrs), isOnLink).allows(address);
  }
}
