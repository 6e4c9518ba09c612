package org.csprop.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.InetAddress;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RateLimitTest {
  private static final AllowList LOOPBACK = AllowList.loopback();
  private static final InetAddress CLIENT = client(0);

  /** Close to where the clock wraps round. */
  private long now = Long.MAX_VALUE - 1000;

  private final RateLimit limit = new RateLimit(10, LOOPBACK, () -> now);

  @Test
  void aBucketHoldsTwoSecondsAndFillsAtTheRate() {
    assertThat(taken(CLIENT)).isEqualTo(20);
    now += Duration.ofMillis(350).toNanos();
    assertThat(taken(CLIENT)).isEqualTo(3);
    now += Duration.ofHours(1).toNanos();
    assertThat(taken(CLIENT)).isEqualTo(20);
  }

  @Test
  void eachClientHasItsOwnBucketAndSomeHaveNone() {
    taken(CLIENT);
    assertThat(taken(client(1))).isEqualTo(20);
    assertThat(taken(InetAddress.getLoopbackAddress())).isEqualTo(100);
    assertThat(new RateLimit(0, LOOPBACK, () -> now).tryTake(CLIENT, 1_000_000)).isTrue();
    assertThatIllegalArgumentException().isThrownBy(() -> new RateLimit(-1, LOOPBACK, () -> now));
  }

  @Test
  void aReservationWaitsItsTurnAndARefusalCostsNothing() {
    Duration second = Duration.ofSeconds(1);
    assertThat(limit.reserve(CLIENT, 20, second)).hasValue(0);
    assertThat(limit.reserve(CLIENT, 5, second)).hasValue(second.toNanos() / 2);
    assertThat(limit.reserve(CLIENT, 6, second)).isEmpty();
    assertThat(limit.reserve(CLIENT, 5, second)).hasValue(second.toNanos());
  }

  @Test
  void moreThanABucketIsNeverThereAtOnce() {
    assertThat(limit.tryTake(CLIENT, 21)).isFalse();
    assertThat(limit.tryTake(CLIENT, 20)).isTrue();
  }

  @Test
  void aCrowdDisplacesAQuietClientButNotABusyOne() {
    taken(CLIENT);
    taken(client(1));
    for (int i = 2; i < 4100; i++) {
      limit.tryTake(client(i), 1);
      assertThat(limit.tryTake(CLIENT, 1)).isFalse();
    }
    assertThat(taken(client(1))).isEqualTo(20);
  }

  @Test
  void threadsShareOneBucket() {
    assertThat(IntStream.range(0, 5000).parallel().filter(i -> limit.tryTake(CLIENT, 1)).count())
        .isEqualTo(20);
  }

  private long taken(InetAddress client) {
    return IntStream.range(0, 100).filter(i -> limit.tryTake(client, 1)).count();
  }

  private static InetAddress client(int number) {
    return Addresses.parse("10.0." + number / 256 + "." + number % 256, 0).getAddress();
  }
}
