package io.duckula.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Collects what the measures find: a summary against the targets, the tables behind it, and a chart. */
public final class Report {
    private static final String TEXT_FILE = "report.md";
    private static final String CHART_FILE = "benchmark.svg";

    private record Section(String title, String caption, Table table) {}

    private final String preamble;
    private final Table summary = new Table("Measure", "duckula", "Compared with", "Ratio", "Target", "Result");
    private final List<String> failures = new ArrayList<>();
    private final List<Section> sections = new ArrayList<>();
    private final List<Panel> panels = new ArrayList<>();

    /** The preamble tells where and how the figures were taken. */
    public Report(String preamble) {
        this.preamble = preamble;
    }

    /** Starts a section, and returns its table to be filled. */
    public Table table(String title, String caption, String... columns) {
        Table table = new Table(columns);
        sections.add(new Section(title, caption, table));
        return table;
    }

    public void judge(Verdict verdict) {
        summary.row(
                verdict.measure(),
                verdict.figure(),
                verdict.reference(),
                verdict.ratio(),
                verdict.target(),
                verdict.met() ? "met" : "**not met**");
    }

    public void plot(Panel panel) {
        panels.add(panel);
    }

    /** Notes a measure that gave no figures. */
    public void failed(String measure, String reason) {
        failures.add("**`" + measure + "` failed.** " + reason);
    }

    public boolean hasFailures() {
        return !failures.isEmpty();
    }

    public String markdown() {
        List<String> blocks = new ArrayList<>(List.of(preamble));
        blocks.addAll(failures);
        if (!summary.isEmpty()) {
            blocks.add(summary.markdown().strip());
        }
        for (Section section : sections) {
            blocks.addAll(List.of(
                    "## " + section.title(),
                    section.caption(),
                    section.table().markdown().strip()));
        }
        return String.join("\n\n", blocks) + "\n";
    }

    /** Writes the text and the chart into a folder, over any earlier ones. */
    public void write(Path folder) throws IOException {
        Files.createDirectories(folder);
        Files.writeString(folder.resolve(TEXT_FILE), markdown());
        if (panels.isEmpty()) {
            Files.deleteIfExists(folder.resolve(CHART_FILE));
        } else {
            Files.writeString(folder.resolve(CHART_FILE), Chart.svg(panels));
        }
    }
}
