package io.duckula.task.snapshot;

import static java.util.Objects.requireNonNull;

import io.duckula.common.source.LazyConnection;
import io.duckula.common.source.read.Chunk;
import io.duckula.common.source.read.Lookup;
import io.duckula.common.source.read.MissingTableException;
import io.duckula.common.source.read.ScanPosition;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.SnapshotRow;
import io.duckula.common.source.read.TableRequest;
import io.duckula.common.source.read.TableSelection;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.task.connection.MysqlSession;
import io.duckula.task.schema.CatalogReader;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.value.SqlNames;
import io.duckula.task.value.TextLiterals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads tables with plain SELECTs, each in a transaction of its own that keeps DDL out. */
public final class MysqlSnapshotReader implements SnapshotReader {
    /** How long a query may be silent, or be held up by its reader's target. All that time it keeps DDL waiting. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** Results must be whole and exact, whatever the server's defaults are. */
    private static final String SESSION = "SET SESSION sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00',"
            + " character_set_results = NULL, sql_big_selects = 1, sql_auto_is_null = 0,"
            + " sql_select_limit = 18446744073709551615, autocommit = 1, lock_wait_timeout = 30,"
            + " net_write_timeout = " + PATIENCE.toSeconds() + " /*!80003 , information_schema_stats_expiry = 0 */";

    private final ReadServer.Connector connector;
    private final TableDefinitions definitions;
    private final LazyConnection<ReadServer> source;

    /** Both are set while {@link #inSnapshot} has its transaction open. */
    private @Nullable ReadPosition snapshot;

    private final Map<TableRequest, SnapshotTable> opened = new HashMap<>();

    public MysqlSnapshotReader(ReadServer.Connector connector) {
        this(connector, new TableDefinitions());
    }

    private MysqlSnapshotReader(ReadServer.Connector connector, TableDefinitions definitions) {
        this.connector = connector;
        this.definitions = definitions;
        this.source = new LazyConnection<>(connector::connect, MysqlSnapshotReader::configure, ReadServer::close);
    }

    private static void configure(ReadServer server) {
        String timeLimit = server.version().mariaDb() ? "max_statement_time" : "max_execution_time";
        SqlStatements.execute(server.session(), SESSION + ", " + timeLimit + " = 0");
        SqlStatements.execute(server.session(), "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY");
        server.session().call(connection -> {
            connection.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
            return connection;
        });
    }

    @Override
    public MysqlSnapshotReader sibling() {
        return new MysqlSnapshotReader(connector, definitions);
    }

    @Override
    public long version() {
        return source.call(ReadServer::position).version();
    }

    @Override
    public MysqlCatalog catalog(Predicate<String> databases) {
        return source.call(server -> server.session().call(connection -> CatalogReader.read(connection, databases)));
    }

    @Override
    public Map<String, Long> estimateRows(String database) {
        String sql = "SELECT TABLE_NAME AS name, IFNULL(TABLE_ROWS, 0) AS count FROM information_schema.TABLES"
                + " WHERE TABLE_SCHEMA = " + TextLiterals.of(database);
        Map<String, Long> estimates = new HashMap<>();
        source.call(server -> server.session().query(sql))
                .forEach(row -> estimates.put(row.get("name"), Long.parseUnsignedLong(row.get("count"))));
        return estimates;
    }

    @Override
    public Table describe(TableRequest request) {
        return definition(request).table();
    }

    SnapshotTable definition(TableRequest request) {
        return source.call(server -> inTable(server, request, table -> table));
    }

    @Override
    public Table validate(TableSelection selection) {
        Table table = describe(selection.request());
        scan(
                selection.request(),
                current -> "SELECT 1 FROM " + SqlNames.quote(selection.name()) + " "
                        + new KeyOrder(current).range(List.of(), List.of(), selection)
                        + KeyOrder.andCondition(selection) + " LIMIT 0",
                row -> {});
        return table;
    }

    @Override
    public Splitter split(TableSelection selection, ScanPosition from, int maxRows) {
        return new KeySplitter(selection, from, this, maxRows);
    }

    @Override
    public boolean read(Chunk chunk, long maxRowBytes, RowHandler handler) {
        TableSelection selection = chunk.selection();
        String tail = KeyOrder.andCondition(selection)
                + (chunk.inOnePiece() && selection.maxRows() != Long.MAX_VALUE ? " LIMIT " + selection.maxRows() : "");
        return read(
                selection.request(),
                table -> new KeyOrder(table).range(chunk),
                read -> read.forEachUpTo(
                        tail, maxRowBytes, row -> handler.accept(read.position().version(), row)));
    }

    /**
     * Reads from a table.
     *
     * @param range gives the SQL that follows the table's name, which ends in a WHERE clause that AND can extend. Without
     *     GTIDs the read first waits for the locks on all rows that it covers.
     * @throws MissingTableException if there is no such table
     */
    private <T> T read(TableRequest request, Function<SnapshotTable, String> range, Function<TableRead, T> work) {
        return source.call(server -> {
            ReadPosition position = snapshot == null ? server.position() : snapshot;
            Function<SnapshotTable, TableRead> start =
                    table -> new TableRead(server.session(), table, position, range.apply(table));
            if (!position.visible()) {
                // InnoDB keeps a lock that was waited for, so this transaction ends before the read begins.
                inTable(server, request, table -> {
                    start.apply(table).awaitRowLocks();
                    return table;
                });
            }
            return inTable(server, request, start.andThen(work));
        });
    }

    /**
     * Runs a query on a table without a version, and hands over each row's values as the server sent them.
     *
     * @param sql gives the query for the table as it is now
     * @throws MissingTableException if there is no such table
     */
    void scan(TableRequest request, Function<SnapshotTable, String> sql, Consumer<List<byte @Nullable []>> handler) {
        source.call(server -> inTable(
                server,
                request,
                table -> SqlStatements.stream(server.session(), "the table " + table.name(), sql.apply(table), row -> {
                    List<byte @Nullable []> values = new ArrayList<>();
                    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                        values.add(RowPacketCodec.valueOf(row, i));
                    }
                    handler.accept(values);
                    return true;
                })));
    }

    @Override
    public Lookup find(TableSelection selection, List<? extends Row> keys) {
        return read(selection.request(), table -> "WHERE " + new KeyMatch(table, keys).condition(), read -> {
            KeyMatch match = new KeyMatch(read.table(), keys);
            Map<List<@Nullable String>, SelectedRow> found = new HashMap<>();
            read.forEachUpTo(KeyOrder.andCondition(selection), Long.MAX_VALUE, row -> {
                found.put(match.identity(row), row);
                return true;
            });
            List<@Nullable SnapshotRow> rows = new ArrayList<>();
            keys.forEach(key -> rows.add(found.get(match.identity(key))));
            return new Lookup(read.table().table(), read.position().version(), Collections.unmodifiableList(rows));
        });
    }

    @Override
    @SuppressWarnings("ReturnValueIgnored") // The first reads are made only for their waiting.
    public <T> T inSnapshot(List<TableRequest> tables, Set<String> transactions, Supplier<T> reads) {
        return source.call(server -> {
            ReadPosition position = server.position();
            if (!position.visible()) {
                // Only the reads themselves tell whose row locks must be waited for.
                reads.get();
            }
            SqlStatements.execute(server.session(), "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
            SqlStatements.execute(server.session(), "START TRANSACTION");
            snapshot = new ReadPosition(position.version(), true);
            try {
                tables.forEach(table -> open(server, table));
                T result = reads.get();
                SqlStatements.execute(server.session(), "COMMIT");
                return result;
            } finally {
                snapshot = null;
                opened.clear();
            }
        });
    }

    private SnapshotTable open(ReadServer server, TableRequest request) {
        SqlStatements.openTable(server.session(), request.name());
        SnapshotTable table = definitions.current(request, server);
        if (snapshot != null) {
            opened.put(request, table);
        }
        return table;
    }

    private <T> T inTable(ReadServer server, TableRequest request, Function<SnapshotTable, T> work) {
        if (snapshot != null) {
            return work.apply(
                    opened.containsKey(request) ? requireNonNull(opened.get(request)) : open(server, request));
        }
        MysqlSession session = server.session();
        SqlStatements.execute(session, "START TRANSACTION");
        T result = work.apply(open(server, request));
        SqlStatements.execute(session, "COMMIT");
        return result;
    }

    @Override
    public void close() {
        source.close();
    }
}
