package org.csprop.bench.page;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.csprop.bench.energy.Energy;
import org.csprop.bench.results.Results;

/**
 * The report of an evaluation. It has a section for whatever was measured, and for nothing else.
 */
public final class Report {
  private final List<Section> sections = new ArrayList<>();

  /** Lays out the sections. Without a meter's log there is no energy, and none is estimated. */
  public Report(Results results, Optional<Energy> energy) {
    Subjects subjects = new Subjects(results);
    sections.add(Headline.of(results));
    sections.add(Papers.of(results));
    energy.map(EnergySection::of).ifPresent(sections::add);
    sections.addAll(
        List.of(subjects.lookups(), subjects.handshakes(), LinkSpeeds.section(results)));
    sections.addAll(
        List.of(
            subjects.signatures(),
            subjects.gateway(),
            subjects.ecdsa(),
            subjects.aq(),
            subjects.lake()));
    sections.add(method(results));
    sections.removeIf(section -> section.tables.isEmpty());
  }

  /** Returns a page that needs no other file. */
  public String toHtml() {
    return Html.of(sections);
  }

  /** Returns every table. */
  public String toMarkdown() {
    return Markdown.of(sections);
  }

  /** Returns the headline figures and the energy, for a terminal. */
  public String summary() {
    return sections.stream()
        .filter(section -> List.of(Headline.TITLE, EnergySection.TITLE).contains(section.title))
        .flatMap(section -> section.tables.stream())
        .map(table -> Markdown.of(table) + "\n")
        .collect(Collectors.joining());
  }

  private static Section method(Results results) {
    Table table = new Table("This run", List.of("What", "Was"));
    results.setting.forEach(
        (name, text) -> table.rows.add(List.of(Cell.words(name), Cell.words(text))));
    return new Section(
            "Machine and method",
            "Each subject runs in a JVM of its own, where its rows take turns of 2 ms after a"
                + " warm-up. The measured time is cut into five blocks, and a figure is the"
                + " geometric mean of the blocks' medians. A ratio pairs each block with its"
                + " baseline's.",
            "The ranges are 95% confidence intervals. With three runs or more each JVM counts once."
                + " With fewer they come from the blocks, and so leave out how one JVM differs from"
                + " the next.",
            "C1 is -XX:TieredStopAtLevel=1, with no optimising compiler and no BigInteger or SHA"
                + " intrinsics. On a large machine it is a stand-in for a 32-bit Raspberry Pi. The"
                + " 32-bit profile is C1 on a 32-bit JVM, which like such a Pi has no 64-bit"
                + " multiplication. Allocation is heap bytes for one call, under the first"
                + " profile.")
        .add(table);
  }
}
