package org.csprop.bench.rig;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What names a row. Immutable. */
public final class Label {
  /** One of {@code signature}, {@code dnssec}, {@code tls}, {@code aq} and {@code lake}. */
  public final String subject;

  /** The rows of one group and key size are set against the first of them. */
  public final String group;

  /** The size of the RSA keys, or 0 if there are none. */
  public final int bits;

  /** Who does the work, and how. */
  public final String name;

  /** The RSA exponent, or 0 if it does not matter. */
  public final long exponent;

  /** Makes a label. */
  public Label(String subject, String group, int bits, String name, long exponent) {
    this.subject = subject;
    this.group = group;
    this.bits = bits;
    this.name = name;
    this.exponent = exponent;
  }

  /** Returns the label of another row of this group. */
  public Label sibling(String otherName, long otherExponent) {
    return new Label(subject, group, bits, otherName, otherExponent);
  }

  /** Tells whether both rows have one baseline. */
  public boolean isBeside(Label other) {
    return subject.equals(other.subject) && group.equals(other.group) && bits == other.bits;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Label
        && isBeside((Label) other)
        && name.equals(((Label) other).name)
        && exponent == ((Label) other).exponent;
  }

  @Override
  public int hashCode() {
    return Objects.hash(subject, group, bits, name, exponent);
  }

  /** Returns the name, with the exponent if there is one. */
  @Override
  public String toString() {
    return exponent == 0 ? name : name + ", e = " + exponent;
  }
}
