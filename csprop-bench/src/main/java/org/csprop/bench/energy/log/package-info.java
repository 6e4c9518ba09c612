/**
 * Reads a power meter's log. Columns are known by their units and their English names, and dates
 * are written in digits. A time is local unless it or its heading names a zone.
 *
 * <ul>
 *   <li>A file may have commas, semicolons, tabs or bars, {@code sep=}, quotes and CRLF, in UTF-8
 *       or in UTF-16 with a byte-order mark. An unclosed quote is refused, and so is a byte in the
 *       time or power column that is not valid text.
 *   <li>It may have a preamble, comments, a row of units and any columns in any order, or two
 *       columns with no header. Summary rows and a cut last line are dropped. Several power columns
 *       are refused, and so is text among the samples.
 *   <li>Numbers may have a decimal point or comma, and thousands separators. NaN, blanks, and a
 *       {@code 1.500} mW that could be either are refused.
 *   <li>Power is in W, mW, µW or kW, named in the heading or after the value, or else is DC volts
 *       and amps up to 60 V. Negative power is refused, and so is a log with only Wh, VA, a power
 *       factor or a maximum.
 *   <li>Time is Unix time, elapsed time, ISO, Excel's days, or a date and a time with the day or
 *       the month first, and perhaps AM and PM. Refused are {@code 1/2/2026} with no {@code
 *       (dd/mm)} or {@code (mm/dd)} in the heading, steps over 10 with no unit, and local times
 *       while the clocks change.
 *   <li>The oldest or the newest row may come first, and repeated stamps are spread evenly. Time
 *       that jumps back is refused.
 * </ul>
 */
@NullMarked
package org.csprop.bench.energy.log;

import org.jspecify.annotations.NullMarked;
