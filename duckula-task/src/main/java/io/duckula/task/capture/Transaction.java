package io.duckula.task.capture;

import io.duckula.common.request.Cause;
import io.duckula.common.rule.Rules;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.FatalException;
import io.duckula.task.BinlogCodes;
import io.duckula.task.binlog.Event;
import io.duckula.task.binlog.GroupContent;
import io.duckula.task.ddl.Statement;
import io.duckula.task.position.GtidSet;
import io.duckula.task.rows.MalformedEventException;
import io.duckula.task.rows.RowConsumer;
import io.duckula.task.rows.RowTooLargeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one group holds for captured tables, kept until its outcome is known. Collecting it changes nothing else. */
final class Transaction implements GroupContent, AutoCloseable {

    private final TableMaps maps;
    private final RowSpool rows;
    private final List<MappedTable> tables = new ArrayList<>(2);
    private final Map<MappedTable, Integer> tableIndexes = new HashMap<>(4);
    private final Scratch scratch;
    private @Nullable Savepoints savepoints;
    private @Nullable GroupStatements statements;

    private @Nullable FatalException obstacle;
    private @Nullable GtidSet gap;
    private @Nullable String marker;
    private final @Nullable IndirectChanges indirect;
    private Set<Cause> causes = Set.of();
    private boolean followsCrash;

    /** {@code indirect} is null for a reader that repairs nothing. */
    Transaction(TableMaps maps, Scratch scratch, @Nullable IndirectChanges indirect) {
        this.indirect = indirect;
        this.maps = maps;
        this.scratch = scratch;
        this.rows = new RowSpool(scratch);
        maps.forgetIds();
    }

    @Override
    public void tableMap(Event event, boolean mariaDb) {
        maps.declare(event, mariaDb);
    }

    @Override
    public void rows(Event event) {
        MappedTable table = maps.of(event);
        if (table != null && indirect != null) {
            indirect.collect(table, event, this::add);
        }
        if (table == null) {
            unreadable("rows without a table map");
        } else if (table.name.database().equals(Rules.MARKER_DATABASE)) {
            marker = table.name.table();
        } else if (table.captured != null && obstacle == null) {
            if (event.isOversized()) {
                obstacle = new RowTooLargeException("A change of " + table.name, event.size());
            } else {
                rows.add(indexOf(table), event);
            }
        }
    }

    private void add(Cause cause) {
        if (causes.isEmpty()) {
            causes = new LinkedHashSet<>();
        }
        causes.add(cause);
    }

    /** What its rows may have changed in captured tables without row events. */
    Set<Cause> causes() {
        return causes;
    }

    @Override
    public void crashed() {
        followsCrash = true;
    }

    /** Whether it is the header of a file that the server began after a crash. */
    boolean followsCrash() {
        return followsCrash;
    }

    /** Call this once every one of {@link #tables} is compiled. */
    void requireFullImages() {
        rows.forEach(index -> true, () -> {}, event -> {
            MappedTable table = tables.get(event.table());
            if (!table.decoder().hasFullImages(event.type(), event.data(), event.start(), event.end())) {
                throw new UndeliverableException(
                        BinlogCodes.PARTIAL_ROW,
                        "A change of " + table.name + " was logged without some of its columns, because the session"
                                + " that made it had a binlog_row_image other than FULL.",
                        "Set binlog_row_image=FULL on the server and in every application. " + Capture.SKIP_CURE);
            }
        });
    }

    /** Whether a row of this compiled table has a value whose label is in doubt. */
    boolean usesDoubtfulLabel(MappedTable table) {
        if (table.columnsInDoubt().length == 0) {
            return false;
        }
        try {
            forEachRow(
                    table::equals,
                    () -> {},
                    (operation, before, after, size) -> Stream.of(before, after)
                            .filter(Objects::nonNull)
                            .forEach(
                                    row -> Arrays.stream(table.columnsInDoubt()).forEach(row::textOrNull)));
            return false;
        } catch (MalformedEventException refused) {
            return true;
        }
    }

    /** Decodes the rows of the chosen compiled tables, in order; {@code beforeLarge} runs before a large event is loaded. */
    void forEachRow(Predicate<MappedTable> chosen, Runnable beforeLarge, RowConsumer out) {
        rows.forEach(
                index -> chosen.test(tables.get(index)),
                beforeLarge,
                event -> tables.get(event.table())
                        .decoder()
                        .decode(event.type(), event.data(), event.start(), event.end(), out));
    }

    private int indexOf(MappedTable table) {
        if (!tables.isEmpty() && tables.get(0).equals(table)) {
            return 0;
        }
        return tableIndexes.computeIfAbsent(table, added -> {
            tables.add(added);
            return tables.size() - 1;
        });
    }

    @Override
    public void statement(Statement statement, Supplier<byte[]> logged) {
        if (statement instanceof Statement.Savepoint savepoint) {
            setSavepoint(savepoint.name());
        } else if (statement instanceof Statement.RollbackTo rollback) {
            rows.cutBackTo(savepoints == null ? RowSpool.Level.EMPTY : savepoints.rollBackTo(rollback.name()));
        } else if (!(statement instanceof Statement.Irrelevant)) {
            if (statements == null) {
                statements = new GroupStatements(scratch);
            }
            statements.add(statement, logged);
        }
    }

    /** A savepoint before the first captured row need not be kept: a rollback to an unknown one removes all rows. */
    private void setSavepoint(String name) {
        RowSpool.Level level = rows.level();
        if (level.entries() > 0) {
            if (savepoints == null) {
                savepoints = new Savepoints(scratch);
            }
            savepoints.set(name, level);
        }
    }

    @Override
    public void unreadable(String what) {
        if (obstacle == null) {
            obstacle = new UndeliverableException(
                    BinlogCodes.UNKNOWN_EVENT,
                    "The binlog holds " + what + ".",
                    "If the server is newer than duckula, upgrade duckula. " + Capture.SKIP_CURE);
        }
    }

    @Override
    public void gap(GtidSet missing) {
        gap = missing;
    }

    @Override
    public void abandoned() {
        rows.cutBackTo(RowSpool.Level.EMPTY);
        tables.clear();
        tableIndexes.clear();
        forgetStatements();
        obstacle = null;
        marker = null;
    }

    private void forgetStatements() {
        if (statements != null) {
            statements.close();
            statements = null;
        }
        if (savepoints != null) {
            savepoints.close();
            savepoints = null;
        }
    }

    long memoryBytes() {
        return rows.memoryBytes()
                + (statements == null ? 0 : statements.memoryBytes())
                + (savepoints == null ? 0 : savepoints.memoryBytes());
    }

    /** The captured tables with rows, at the indexes that the spool's entries name. */
    List<MappedTable> tables() {
        return tables;
    }

    /** Null if it has none that could matter. */
    @Nullable
    GroupStatements statements() {
        return statements;
    }

    /** Why this transaction cannot be delivered, or null. */
    @Nullable
    FatalException obstacle() {
        return obstacle;
    }

    /** The table of {@link Rules#MARKER_DATABASE} that was changed, or null. */
    @Nullable
    String marker() {
        return marker;
    }

    @Nullable
    GtidSet gap() {
        return gap;
    }

    @Override
    public void close() {
        rows.close();
        forgetStatements();
    }
}
