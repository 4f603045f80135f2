package io.duckula.task.ddl;

import io.duckula.task.schema.ColumnSchema;
import io.duckula.task.schema.IndexSchema;
import io.duckula.task.schema.TableSchema;
import io.duckula.task.value.SqlNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the table that CREATE TABLE or ALTER TABLE makes. As in the server, the clauses do not run one after another:
 * drops and redefinitions name columns of the old table, and only then are columns added and moved, in the order written.
 */
final class TableEditor {
    /** Both servers' limit, which also bounds the work that a statement can cause here. */
    private static final int MOST_COLUMNS = 4096;

    private final TableSchema old;
    private final Clauses clauses;
    private final DdlSession session;
    private final String charset;
    private final @Nullable String convertTo;
    private final List<ColumnSlot> slots = new ArrayList<>();

    /** {@code databaseCharset} is the default of the table's database, {@code sessionCharset} that of the session's. */
    TableEditor(TableSchema old, Clauses clauses, DdlSession session, String databaseCharset, String sessionCharset) {
        this.old = old;
        this.clauses = clauses;
        this.session = session;
        String convertDefault = session.isAtLeast(Integer.MAX_VALUE, 100900) ? databaseCharset : sessionCharset;
        this.convertTo = Clauses.DATABASE_CHARSET.equals(clauses.convertTo) ? convertDefault : clauses.convertTo;
        String asked = Objects.requireNonNullElse(
                clauses.defaultCharset, Objects.requireNonNullElse(convertTo, old.charset()));
        this.charset = asked.equals(Clauses.DATABASE_CHARSET) ? databaseCharset : asked;
    }

    static TableSchema create(String table, Clauses clauses, DdlSession session, String databaseCharset) {
        TableSchema nothing =
                TableSchema.of(List.of(), databaseCharset, TableSchema.DEFAULT_ENGINE, List.of(), List.of(), "");
        return new TableEditor(nothing, clauses, session, databaseCharset, databaseCharset).result(table);
    }

    /** The new table; call it once. */
    TableSchema result(String table) {
        if (Math.max(clauses.columns.size(), clauses.indexes.size()) > MOST_COLUMNS) {
            throw new DdlException("it has too many columns or keys");
        }
        if (convertTo != null && convertTo.isEmpty()) {
            throw new DdlException("it converts to the database's charset, which is not known");
        }
        List<Clauses.ColumnClause> pending = effectiveColumnClauses();
        carryOver(pending);
        pending.forEach(this::place);
        slots.replaceAll(
                slot -> clauses.periodColumns.stream().anyMatch(slot.column().name()::equalsIgnoreCase)
                        ? slot.notNull()
                        : slot);
        String engine = clauses.sequence || old.isSequence()
                ? TableSchema.SEQUENCE
                : Objects.requireNonNullElse(clauses.engine, old.engine());
        GeneratedKey generatedKey = new GeneratedKey(old, clauses, session);
        generatedKey.keepFirst(slots, engine);
        String rowEnd = rowEnd();
        List<IndexSchema> edited = new IndexEditor(old, clauses, session, slots)
                .result(engine, rowEnd).stream()
                        .map(index -> generatedKey.mark(index, slots))
                        .toList();
        List<ColumnSchema> columns = slots.stream().map(ColumnSlot::column).toList();
        if (columns.isEmpty()
                || columns.stream()
                                .map(column -> column.name().toLowerCase(Locale.ROOT))
                                .distinct()
                                .count()
                        < columns.size()) {
            throw new DdlException("it would leave no column, or two of one name");
        }
        return TableSchema.of(columns, charset, engine, edited, ForeignKeys.edit(old, clauses, table, engine), rowEnd);
    }

    /** The columns of the new table, once {@link #result} has returned. */
    List<ColumnSlot> slots() {
        return slots;
    }

    /** The column clauses without those that IF EXISTS or IF NOT EXISTS cancels. */
    private List<Clauses.ColumnClause> effectiveColumnClauses() {
        List<Clauses.ColumnClause> effective = new ArrayList<>();
        for (Clauses.ColumnClause clause : clauses.columns) {
            String name = clause.definition().name;
            boolean cancelled = clause.conditional()
                    && (clause.replaces() != null
                            ? !existed(clause.replaces())
                            : existed(name)
                                    || effective.stream()
                                            .anyMatch(earlier ->
                                                    earlier.definition().name.equalsIgnoreCase(name)));
            if (!cancelled) {
                effective.add(clause);
            }
        }
        return effective;
    }

    private void carryOver(List<Clauses.ColumnClause> pending) {
        clauses.droppedColumns.stream().filter(drop -> !drop.ifExists()).forEach(drop -> requireOld(drop.name()));
        clauses.renamedColumns.stream()
                .filter(rename -> !rename.ifExists())
                .forEach(rename -> requireOld(rename.from()));
        for (ColumnSchema column : old.columns()) {
            if (clauses.droppedColumns.stream().anyMatch(drop -> drop.name().equalsIgnoreCase(column.name()))) {
                continue;
            }
            Optional<Clauses.ColumnClause> redefined = pending.stream()
                    .filter(clause -> column.name().equalsIgnoreCase(clause.replaces()))
                    .findFirst();
            if (redefined.isPresent()) {
                slots.add(slot(redefined.get(), column));
            } else {
                String name = clauses.renamedColumns.stream()
                        .filter(rename -> rename.from().equalsIgnoreCase(column.name()))
                        .map(Clauses.Rename::to)
                        .findFirst()
                        .orElse(column.name());
                slots.add(new ColumnSlot(
                        (convertTo == null ? column : ColumnTypes.convert(column, convertTo)).withName(name),
                        column,
                        null));
            }
        }
    }

    private void place(Clauses.ColumnClause clause) {
        int current = indexOf(slot -> clause.definition().equals(slot.definition()));
        if (current >= 0 && clause.after() == null) {
            return;
        }
        if (current < 0 && clause.replaces() != null) {
            // MariaDB lets a statement redefine a column that it has just added.
            int added =
                    indexOf(slot -> slot.old() == null && slot.column().name().equalsIgnoreCase(clause.replaces()));
            if (added < 0) {
                throw missing(clause.replaces());
            }
            slots.remove(added);
        }
        ColumnSlot slot = current >= 0 ? slots.remove(current) : slot(clause, null);
        slots.add(positionAfter(clause.after()), slot);
    }

    private int positionAfter(@Nullable String after) {
        if (after == null) {
            return slots.size();
        }
        int previous = indexOf(slot -> slot.column().name().equalsIgnoreCase(after));
        if (previous < 0 && !after.isEmpty()) {
            throw missing(after);
        }
        return previous + 1;
    }

    private ColumnSlot slot(Clauses.ColumnClause clause, @Nullable ColumnSchema replaced) {
        return new ColumnSlot(
                ColumnTypes.resolve(clause.definition(), charset, convertTo, session), replaced, clause.definition());
    }

    private String rowEnd() {
        if (!Objects.requireNonNullElse(clauses.systemVersioned, old.isSystemVersioned())) {
            return "";
        }
        int declared = indexOf(slot -> slot.definition() != null
                ? slot.definition().rowEnd
                : slot.formerName().equals(old.rowEnd()));
        return declared < 0
                ? TableSchema.HIDDEN_ROW_END
                : slots.get(declared).column().name();
    }

    private int indexOf(Predicate<ColumnSlot> test) {
        return IntStream.range(0, slots.size())
                .filter(index -> test.test(slots.get(index)))
                .findFirst()
                .orElse(-1);
    }

    private boolean existed(String column) {
        return TableSchema.positionOf(old.columns(), column) >= 0;
    }

    private void requireOld(String column) {
        if (!existed(column)) {
            throw missing(column);
        }
    }

    static DdlException missing(String column) {
        return new DdlException("the table was not known to have a column " + SqlNames.quote(column));
    }
}
