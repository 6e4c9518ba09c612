package org.csprop.tls.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import org.csprop.ops.AllowList;
import org.csprop.ops.Meters;
import org.csprop.tls.gateway.ClientConnection.State;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The channels are in memory, so the addresses are only names. */
class ConnectionTableTest {
  private static final int BALANCER = 200;
  private static final int LIMIT = 32;
  private static final int SHARE = 4;

  private final ConnectionTable connections =
      new ConnectionTable(
          AllowList.of(List.of("192.0.2.0/24")),
          AllowList.of(List.of("192.0.2." + BALANCER)),
          LIMIT,
          100,
          Meters.NONE);
  private final List<ClientConnection> all = new ArrayList<>();

  @Test
  void anAddressOverItsShareLosesItsOwnLongestIdle() throws IOException {
    enter(1, 1, State.WAITING);
    enter(2, SHARE, State.WAITING);
    connections.progress(all.get(1), State.WAITING);
    enter(2, 1, State.WAITING);
    assertThat(closed()).containsExactly(all.get(2));
  }

  @Test
  void aBalancerMayHaveEveryConnection() throws IOException {
    enter(BALANCER, LIMIT, State.WAITING);
    assertThat(closed()).isEmpty();
  }

  @Test
  void workInHandIsNeverDropped() throws IOException {
    enter(1, SHARE, State.PROVING);
    assertThatThrownBy(() -> enter(1, 1, State.WAITING)).hasMessageContaining("client has 4 busy");
    enter(BALANCER, LIMIT - SHARE, State.PROVING);
    assertThatThrownBy(() -> enter(2, 1, State.WAITING)).hasMessageContaining("it has 32 busy");
    assertThat(closed()).isEmpty();
  }

  @Test
  void aStrangerEvictsNobody() throws IOException {
    enter(BALANCER, LIMIT, State.WAITING);
    ClientConnection stranger =
        new ClientConnection(InetAddress.getLoopbackAddress(), new EmbeddedChannel());
    assertThatThrownBy(() -> connections.enter(stranger)).hasMessageContaining("--allow");
    assertThat(closed()).isEmpty();
  }

  @Test
  void aFloodOfSideChannelsCutsNoRelay() throws IOException {
    enter(BALANCER, LIMIT * 3 / 4, State.RELAYING);
    enter(BALANCER, 100, State.WAITING);
    assertThat(closed()).isNotEmpty().allMatch(each -> each.state == State.WAITING);
  }

  @Test
  void aFloodOfRelaysSparesNewcomersAndModestClients() throws IOException {
    enter(1, 1, State.RELAYING);
    enter(BALANCER, LIMIT - 1, State.RELAYING);
    enter(BALANCER, 3, State.WAITING);
    assertThat(closed()).isEqualTo(all.subList(1, 4));
  }

  @Test
  void pastTheByteLimitTheLongestStalledHolderGoes() throws IOException {
    enter(1, 4, State.WAITING);
    connections.hold(all.get(2), 40);
    connections.hold(all.get(1), 40);
    connections.hold(all.get(2), 60);
    assertThat(closed()).isEmpty();
    connections.hold(all.get(3), 1);
    assertThat(closed()).containsExactly(all.get(2));
  }

  @ParameterizedTest
  @EnumSource(names = {"RELAYING", "PROVING"})
  void unreadRepliesCutNoneThatWaitsForOthers(State state) throws IOException {
    enter(BALANCER, 1, state);
    connections.hold(all.get(0), 30);
    enter(BALANCER, 20, State.PENDING);
    all.stream().skip(1).forEach(crowd -> connections.hold(crowd, 30));
    assertThat(closed()).isEqualTo(all.subList(1, 19));
  }

  @Test
  void stalledRelaysCutNeitherASmallOneNorAFreshReply() throws IOException {
    enter(BALANCER, 6, State.RELAYING);
    connections.hold(all.get(0), 2);
    all.stream().skip(1).forEach(crowd -> connections.hold(crowd, 30));
    enter(BALANCER, 1, State.PENDING);
    connections.hold(all.get(6), 35);
    assertThat(closed()).isEqualTo(all.subList(1, 4));
  }

  private void enter(int host, int count, State state) throws IOException {
    for (int i = 0; i < count; i++) {
      ClientConnection connection =
          new ClientConnection(InetAddress.getByName("192.0.2." + host), new EmbeddedChannel());
      connections.enter(connection);
      connections.progress(connection, state);
      all.add(connection);
    }
  }

  private List<ClientConnection> closed() {
    return all.stream().filter(each -> !each.channel.isOpen()).toList();
  }
}
