package org.csprop.bench.arduino;

import static org.assertj.core.api.Assertions.assertThat;

import org.csprop.testkit.Native;
import org.junit.jupiter.api.Test;

class SketchVectorsTest {
  @Test
  void theCommittedHeadersAreWhatTheJavaCodeWrites() throws Exception {
    assertThat(SketchVectors.all())
        .isNotEmpty()
        .allSatisfy((file, text) -> assertThat(Native.LIBRARY.resolve(file)).hasContent(text));
  }
}
