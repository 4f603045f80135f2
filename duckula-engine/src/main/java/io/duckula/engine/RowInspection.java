package io.duckula.engine;

import static java.util.Objects.requireNonNull;

import io.duckula.common.deadletter.DeadLetter;
import io.duckula.common.deadletter.DeadLetters;
import io.duckula.common.job.LocalJob;
import io.duckula.common.pipeline.PipelineFailures;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableRequest;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.MessageLimits;
import io.duckula.common.text.UserInput;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.repair.MessageInspector;
import io.duckula.engine.repair.WrittenRows;
import io.duckula.engine.transform.ColumnNames;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Inspector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One row as the source has it, as a job would write it, and as its target has it. It changes nothing, and shows no value that a filter hides. */
public final class RowInspection {
    private static final int LONGEST_VALUE = 1000;

    /** What the source has under the key. */
    public enum AtSource {
        PRESENT,
        FILTERED,
        REFUSED,
        ABSENT
    }

    /** What the target has under the key. It is unknown for a log, and for an entry that cannot be placed without its row. */
    public enum AtTarget {
        EQUAL,
        DIFFERENT,
        MISSING,
        ORPHAN,
        ABSENT,
        UNKNOWN
    }

    /** One field. A value is null if it is NULL, or its side has no row. */
    public record RowField(
            String name, @Nullable String source, @Nullable String target, boolean differs) {}

    /**
     * What was found.
     *
     * @param refusal why a filter or a plugin refuses the row
     * @param deadLetters the reason of each letter that holds a change of the row back
     */
    public record InspectedRow(
            String table,
            Map<String, String> key,
            AtSource source,
            AtTarget target,
            List<RowField> fields,
            @Nullable String refusal,
            List<String> deadLetters) {}

    private final ResolvedJob job;
    private final EngineContext engine;

    RowInspection(SpecKey key, EngineContext engine) {
        this.engine = engine;
        this.job = ResolvedJob.of(key, engine);
    }

    /**
     * Looks a row up.
     *
     * @param name {@code DATABASE.TABLE}, or only the table's name if the job has no other of it
     * @param key the value of each column of the table's key, in its order
     */
    public InspectedRow run(String name, List<String> key) {
        List<String> known = new ArrayList<>();
        for (JobRows input : JobRows.of(job)) {
            try (SnapshotReader reader = input.reader()) {
                List<Table> tables = input.tables(input.catalog(reader));
                List<Table> named = tables.stream()
                        .filter(table -> table.qualifiedName().equals(name)
                                || table.name().equals(name))
                        .toList();
                if (named.size() == 1) {
                    return inspect(input, reader, keyOf(reader.describe(TableRequest.like(named.get(0))), key));
                }
                (named.isEmpty() ? tables : named).forEach(table -> known.add(table.qualifiedName()));
            }
        }
        throw new InvalidInputException(
                job.key() + " does not write exactly one table " + UserInput.quote(name) + " that can be read now.",
                known.isEmpty() ? "Check its rules with `duckula check`." : UserInput.suggest(name, known));
    }

    private static Row keyOf(Table table, List<String> values) {
        List<String> names = table.keyNames();
        if (names.size() != values.size()) {
            throw new InvalidInputException(
                    names.isEmpty()
                            ? table.qualifiedName() + " has no key to find a row by."
                            : "The key of " + table.qualifiedName() + " is " + String.join(", ", names) + ".",
                    names.isEmpty() ? "Give it a primary key." : "Give one value for each of these columns.");
        }
        @Nullable String[] cells = new String[table.columns().size()];
        BitSet absent = new BitSet();
        absent.set(0, cells.length);
        for (int part = 0; part < values.size(); part++) {
            int column = table.key().get(part);
            if (table.columns().get(column).type().isIntegral()
                    && !values.get(part).matches("-?\\d+")) {
                throw new InvalidInputException(
                        "The column " + names.get(part) + " holds whole numbers.", "Give one as its value.");
            }
            cells[column] = values.get(part);
            absent.clear(column);
        }
        return Row.of(table, cells, absent);
    }

    private InspectedRow inspect(JobRows input, SnapshotReader reader, Row key) {
        Row row = reader.find(List.of(key)).rows().get(0);
        Change sent = null;
        String refusal = null;
        try (WrittenRows written =
                new WrittenRows(table -> List.of(input.path()), engine, new LocalJob("inspect").context())) {
            sent = row == null
                    ? null
                    : Transforms.pass(read(row), List.of(written)).stream()
                            .filter(change -> change.after() != null)
                            .findFirst()
                            .orElse(null);
        } catch (BadRowException refused) {
            refusal = PipelineFailures.redacted(refused, read(requireNonNull(row)))
                    .describe();
        }
        Comparison entry = compare(
                sent != null
                        ? sent
                        : read(ColumnNames.withTable(key, job.columnNames().asSent(key.table()))));
        AtSource absence = refusal != null ? AtSource.REFUSED : row != null ? AtSource.FILTERED : AtSource.ABSENT;
        return new InspectedRow(
                key.table().qualifiedName(),
                valuesOf(key),
                sent != null ? AtSource.PRESENT : absence,
                verdict(sent != null, entry),
                fields(sent == null ? Map.of() : valuesOf(sent.row()), entry, sent != null),
                refusal,
                job.letters(new LocalJob("inspect").context()).list().stream()
                        .map(DeadLetters.Stored::letter)
                        .filter(letter -> letter.table().equals(key.table().qualifiedName())
                                && letter.key().equals(PipelineFailures.key(key)))
                        .map(DeadLetter::describeReason)
                        .toList());
    }

    private static Change read(Row row) {
        return Change.of(Operation.READ, null, row, Origin.of(System.currentTimeMillis(), "", ""), Change.NO_VERSION);
    }

    private @Nullable Comparison compare(Change read) {
        try (Inspector inspector = job.isLog(read.table().rule()) ? null : job.inspect(null)) {
            return inspector == null
                    ? null
                    : MessageInspector.around(inspector, job)
                            .compare(List.of(read))
                            .get(0);
        } catch (BadRowException placedByOtherColumns) {
            return null;
        }
    }

    private static AtTarget verdict(boolean expected, @Nullable Comparison entry) {
        if (entry == null) {
            return AtTarget.UNKNOWN;
        }
        return switch (entry.result()) {
            case MISSING -> expected ? AtTarget.MISSING : AtTarget.ABSENT;
            case DIFFERENT -> expected ? AtTarget.DIFFERENT : AtTarget.ORPHAN;
            case EQUAL -> expected ? AtTarget.EQUAL : entry.values().isEmpty() ? AtTarget.UNKNOWN : AtTarget.ORPHAN;
        };
    }

    private static List<RowField> fields(Map<String, String> source, @Nullable Comparison entry, boolean expected) {
        Map<String, String> target = entry == null ? Map.of() : entry.values();
        return Stream.concat(source.keySet().stream(), target.keySet().stream())
                .distinct()
                .map(name -> new RowField(
                        name,
                        shown(source.get(name)),
                        shown(target.get(name)),
                        expected && entry != null && entry.fields().contains(name)))
                .toList();
    }

    private static @Nullable String shown(@Nullable String value) {
        return value == null ? null : MessageLimits.shorten(value, LONGEST_VALUE);
    }

    private static Map<String, String> valuesOf(Row row) {
        Map<String, String> values = new LinkedHashMap<>();
        IntStream.range(0, row.table().columns().size())
                .filter(row::hasValue)
                .forEach(column -> values.put(row.table().columnName(column), row.text(column)));
        return values;
    }
}
