package io.duckula.task.capture;

import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.rule.Rules;
import io.duckula.task.binlog.Event;
import io.duckula.task.binlog.GroupContent;
import io.duckula.task.binlog.Scratch;
import io.duckula.task.ddl.Statement;
import io.duckula.task.position.GtidSet;
import io.duckula.task.rows.MalformedEventException;
import io.duckula.task.rows.RowConsumer;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one group holds for captured tables, kept until its outcome is known. Collecting it changes nothing else. */
final class Transaction implements GroupContent, AutoCloseable {
    private static final RowSpool.Level EMPTY = new RowSpool.Level(0, 0);

    private final TableMaps maps;
    private final RowSpool rows;
    private final List<MappedTable> tables = new ArrayList<>(2);
    private final Map<MappedTable, Integer> tableIndexes = new HashMap<>(4);
    private final Map<String, RowSpool.Level> savepoints = new HashMap<>();

    /** Writes are keyed by their tables, so that a long run of them takes no memory. */
    private final Map<Object, Statement> statements = new LinkedHashMap<>();

    private @Nullable UndeliverableException obstacle;
    private @Nullable GtidSet gap;
    private @Nullable String marker;

    Transaction(TableMaps maps, Scratch scratch) {
        this.maps = maps;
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
        if (table == null) {
            unreadable("rows without a table map");
        } else if (table.name.database().equals(Rules.MARKER_DATABASE)) {
            marker = table.name.table();
        } else if (table.captured != null && obstacle == null) {
            if (event.isOversized()) {
                obstacle = tooLarge(table.name, event.size() >> 20);
            } else {
                rows.add(indexOf(table), event);
            }
        }
    }

    private static UndeliverableException tooLarge(TableName table, long megabytes) {
        return new UndeliverableException(
                "A change of " + table + " takes " + megabytes + " MB, which is too large for this heap.",
                "Run with DUCKULA_JAVA_OPTS=-Xmx" + (megabytes + 1) * 6 + "m or more.");
    }

    /** Call this once every one of {@link #tables} is compiled. */
    void requireFullImages() {
        rows.forEach(event -> {
            MappedTable table = tables.get(event.table());
            if (!table.decoder().hasFullImages(event.type(), event.data(), event.start(), event.end())) {
                throw new UndeliverableException(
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
                    (operation, before, after, size) -> Stream.of(before, after)
                            .filter(Objects::nonNull)
                            .forEach(
                                    row -> Arrays.stream(table.columnsInDoubt()).forEach(row::textOrNull)));
            return false;
        } catch (MalformedEventException refused) {
            return true;
        }
    }

    /** Decodes the rows of the chosen compiled tables, in order. */
    void forEachRow(Predicate<MappedTable> chosen, RowConsumer out) {
        rows.forEach(event -> {
            MappedTable table = tables.get(event.table());
            if (chosen.test(table)) {
                table.decoder().decode(event.type(), event.data(), event.start(), event.end(), out);
            }
        });
    }

    private int indexOf(MappedTable table) {
        if (!tables.isEmpty() && tables.get(0) == table) {
            return 0;
        }
        return tableIndexes.computeIfAbsent(table, added -> {
            tables.add(added);
            return tables.size() - 1;
        });
    }

    @Override
    public void statement(Statement statement) {
        if (statement instanceof Statement.Savepoint savepoint) {
            savepoints.put(savepointKey(savepoint.name()), rows.level());
        } else if (statement instanceof Statement.RollbackTo rollback) {
            // A savepoint that was set before the transaction's first logged change is not logged itself.
            rows.cutBackTo(savepoints.getOrDefault(savepointKey(rollback.name()), EMPTY));
        } else if (statement instanceof Statement.Write write) {
            statements.putIfAbsent(List.of(write.form(), write.tables()), write);
        } else if (!(statement instanceof Statement.Irrelevant)) {
            statements.put(statement, statement);
        }
    }

    /** The server compares savepoint names without letter case and accents. */
    private static String savepointKey(String name) {
        StringBuilder key = new StringBuilder();
        Normalizer.normalize(name, Normalizer.Form.NFD)
                .codePoints()
                .filter(point -> Character.getType(point) != Character.NON_SPACING_MARK)
                .forEach(point -> key.appendCodePoint(Character.toUpperCase(point)));
        return key.toString();
    }

    @Override
    public void unreadable(String what) {
        if (obstacle == null) {
            obstacle = new UndeliverableException(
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
        rows.cutBackTo(EMPTY);
        tables.clear();
        tableIndexes.clear();
        statements.clear();
        obstacle = null;
        marker = null;
    }

    long memoryBytes() {
        return rows.memoryBytes();
    }

    /** The captured tables with rows, at the indexes that the spool's entries name. */
    List<MappedTable> tables() {
        return tables;
    }

    Collection<Statement> statements() {
        return statements.values();
    }

    /** Why this transaction cannot be delivered, or null. */
    @Nullable
    UndeliverableException obstacle() {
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
    }
}
