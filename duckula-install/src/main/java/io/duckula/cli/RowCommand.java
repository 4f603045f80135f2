package io.duckula.cli;

import io.duckula.engine.RowInspection;
import io.duckula.engine.RowInspection.AtTarget;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "row", description = "Shows one row as the source and the target have it, and what holds it back.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RowCommand extends EngineCommand {
    @Mixin
    private JobArguments job;

    @Parameters(index = "2", paramLabel = "TABLE", description = "DATABASE.TABLE, or the table's name alone.")
    private String table;

    @Parameters(
            index = "3..*",
            arity = "1..*",
            paramLabel = "KEY",
            description = "The value of each column of its key.")
    private List<String> key;

    @Override
    void run() {
        RowInspection.InspectedRow row = engine().inspect(job.key()).run(table, key);
        out().println("source: " + row.source().name().toLowerCase(Locale.ROOT)
                + (row.refusal() == null ? "" : ". " + StatusTable.oneLine(row.refusal())));
        out().println("target: " + row.target().name().toLowerCase(Locale.ROOT));
        row.deadLetters().forEach(reason -> out().println("dead letter: " + StatusTable.oneLine(reason)));
        if (!row.fields().isEmpty()) {
            out().println();
            StatusTable.align(Stream.concat(
                                    Stream.of(List.of("FIELD", "SOURCE", "TARGET", "")),
                                    row.fields().stream()
                                            .map(field -> Stream.of(
                                                            field.name(),
                                                            field.source(),
                                                            field.target(),
                                                            field.differs() ? "differs" : "")
                                                    .map(cell -> StatusTable.oneLine(Objects.toString(cell, "-")))
                                                    .toList()))
                            .toList())
                    .forEach(out()::println);
        }
        if (Set.of(AtTarget.DIFFERENT, AtTarget.MISSING, AtTarget.ORPHAN).contains(row.target())) {
            exitCode = RepairText.DIFFERENCES;
        }
    }
}
