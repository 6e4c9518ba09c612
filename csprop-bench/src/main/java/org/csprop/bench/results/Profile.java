package org.csprop.bench.results;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.Locale;

/** What a figure was run on. */
public enum Profile {
  /** The JVM as it comes. */
  @SerializedName("default")
  DEFAULT("Default JIT"),

  /** No optimising compiler and no BigInteger intrinsics: a stand-in for a 32-bit Pi. */
  @SerializedName("c1")
  C1("C1"),

  /** A 32-bit JVM with that compiler, which like a 32-bit Pi has no 64-bit multiplication. */
  @SerializedName("32-bit")
  BITS_32("32-bit"),

  /** No JVM at all. Such a row stands beside those of the others. */
  @SerializedName("native")
  NATIVE("Native");

  /** Its name in a heading. */
  public final String title;

  Profile(String title) {
    this.title = title;
  }

  /** Returns the arguments that give a JVM this profile. */
  public List<String> jvmArguments() {
    return this == DEFAULT
        ? List.of()
        : List.of("-XX:+TieredCompilation", "-XX:TieredStopAtLevel=1");
  }

  @Override
  public String toString() {
    return this == BITS_32 ? title : name().toLowerCase(Locale.ROOT);
  }
}
