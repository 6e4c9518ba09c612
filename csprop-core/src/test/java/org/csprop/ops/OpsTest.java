package org.csprop.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.InetAddress;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Addresses here are data: nothing connects to them. */
class OpsTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1:5353, 127.0.0.1:5353",
    "127.0.0.1, 127.0.0.1:53",
    "[::1]:0, [::1]:0",
    "::1, [::1]:53",
    "[::], [::]:53",
    "2001:db8::5, [2001:db8::5]:53"
  })
  void addressesReadAndPrint(String typed, String printed) {
    assertThat(Addresses.format(Addresses.parse(typed, 53))).isEqualTo(printed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ":53", "5353", "127.0.0.1:", "127.0.0.1:65536", "1.2.3.400", "[::x]"})
  void badAddressesAreRefused(String typed) {
    assertThatIllegalArgumentException().isThrownBy(() -> Addresses.parse(typed, 53));
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.0/25, 192.0.2.127, true",
    "192.0.2.0/25, 192.0.2.128, false",
    "192.0.2.0/25, ::ffff:192.0.2.1, true",
    "192.0.2.0/25, 127.0.0.1, false",
    "192.0.2.9, 192.0.2.9, true",
    "0.0.0.0/0, ::1, false",
    "2001:db8::/32, 2001:db8:1::1, true",
    "2001:db8::/32, 2001:db9::1, false",
    ", 127.9.9.9, true",
    ", ::1, true",
    ", 192.0.2.1, false"
  })
  void allowListsHoldExactlyTheirNetworks(String cidr, String address, boolean allowed)
      throws Exception {
    AllowList list = AllowList.of(cidr == null ? List.of() : List.of(cidr));
    assertThat(list.allows(InetAddress.getByName(address))).isEqualTo(allowed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "lan", "192.0.2.0/33", "192.0.2.0/", "192.0.2/24", "::/129"})
  void badNetworksAreRefused(String cidr) {
    assertThatIllegalArgumentException().isThrownBy(() -> AllowList.of(List.of(cidr)));
  }

  @Test
  void hostileTextStaysOnOneBoundedLine() {
    assertThat(Printable.of("a\nb\033[2J")).isEqualTo("a\\u000ab\\u001b[2J");
    assertThat(Printable.of("x".repeat(100_000))).hasSize(1003);
  }
}
