package io.duckula.common.mysql.read;

import io.duckula.common.mysql.MysqlSession;
import io.duckula.common.mysql.schema.Catalog;
import io.duckula.common.mysql.schema.CatalogReader;
import io.duckula.common.mysql.value.TextLiterals;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads a source's tables over one connection, which it opens when first needed and again after a failure. Each read first
 * takes the log's end, then waits until all of it is visible, then reads. One thread uses it; any may close it.
 *
 * <p>Every method throws {@link RetriableException} during an outage, and may then be called again.
 */
public final class SourceReader implements AutoCloseable {
    /** How long a query may be silent, or be held up by its reader's target. All that time it keeps DDL waiting. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** Results must be whole and exact, whatever the server's defaults are. */
    private static final String SESSION = "SET SESSION sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00',"
            + " character_set_results = NULL, sql_big_selects = 1, sql_auto_is_null = 0,"
            + " sql_select_limit = 18446744073709551615, autocommit = 1, lock_wait_timeout = 30,"
            + " net_write_timeout = " + PATIENCE.toSeconds() + " /*!80003 , information_schema_stats_expiry = 0 */";

    private final ReadServer.Connector connector;
    private final TableDefinitions definitions;
    private final ServerLink link;

    public SourceReader(ReadServer.Connector connector) {
        this(connector, new TableDefinitions());
    }

    private SourceReader(ReadServer.Connector connector, TableDefinitions definitions) {
        this.connector = connector;
        this.definitions = definitions;
        this.link = new ServerLink(connector, SourceReader::configure);
    }

    private static void configure(ReadServer server) {
        String timeLimit = server.version().mariaDb() ? "max_statement_time" : "max_execution_time";
        Statements.execute(server.session(), SESSION + ", " + timeLimit + " = 0");
        Statements.execute(server.session(), "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY");
        server.session().call(connection -> {
            connection.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
            return connection;
        });
    }

    /** A reader for another thread, whose rows have the very same tables as this one's. */
    public SourceReader sibling() {
        return new SourceReader(connector, definitions);
    }

    /** The log's end. Its version is that of a read which starts after this call. */
    public ReadPoint point() {
        return link.call(ReadServer::point);
    }

    /** The definitions of the tables in the databases that the predicate accepts. */
    public Catalog catalog(Predicate<String> databases) {
        return link.call(server -> server.session().call(connection -> CatalogReader.read(connection, databases)));
    }

    /** The server's rough count of the rows in each table of a database, by the table's name. */
    public Map<String, Long> estimateRows(String database) {
        String sql = "SELECT TABLE_NAME AS name, IFNULL(TABLE_ROWS, 0) AS count FROM information_schema.TABLES"
                + " WHERE TABLE_SCHEMA = " + TextLiterals.of(database);
        Map<String, Long> estimates = new HashMap<>();
        link.call(server -> server.session().query(sql))
                .forEach(row -> estimates.put(row.get("name"), Long.parseUnsignedLong(row.get("count"))));
        return estimates;
    }

    /**
     * A table as it is now.
     *
     * @throws MissingTableException if there is none
     */
    public SourceTable describe(TableRequest request) {
        return link.call(server -> inTable(server, request, table -> table));
    }

    /**
     * Reads from a table.
     *
     * @param range gives the SQL that follows the table's name, which ends in a WHERE clause that AND can extend. Without
     *     GTIDs the read first waits for the locks on all rows that it covers.
     * @throws MissingTableException if there is no such table
     */
    public <T> T read(TableRequest request, Function<SourceTable, String> range, Function<TableRead, T> work) {
        return link.call(server -> {
            ReadPoint point = server.point();
            Function<SourceTable, TableRead> start =
                    table -> new TableRead(server.session(), table, point, range.apply(table));
            if (!point.visible()) {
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
    public void scan(
            TableRequest request, Function<SourceTable, String> sql, Consumer<List<byte @Nullable []>> handler) {
        link.call(server -> inTable(
                server,
                request,
                table -> Statements.stream(server.session(), "the table " + table.name(), sql.apply(table), row -> {
                    List<byte @Nullable []> values = new ArrayList<>();
                    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                        values.add(RowPacketCodec.valueOf(row, i));
                    }
                    handler.accept(values);
                    return true;
                })));
    }

    /** Looks rows of one table up, with every column; see {@link #find(TableRequest, List)}. There is at least one key. */
    public Lookup find(List<? extends Row> keys) {
        return find(TableRequest.like(keys.get(0).table()), keys);
    }

    /**
     * Looks rows up by key. All that are found are held in memory, so keep a batch to some hundred keys.
     *
     * @param keys rows of one table, which need only the values of that table's key. Those columns are matched with the
     *     source's by name, and need not be the source's own key. If that table has no key, the source's is used.
     * @throws MissingTableException if there is no such table
     * @throws BadRowException if there is no key, or the rows or the source lack one of its columns
     */
    public Lookup find(TableRequest request, List<? extends Row> keys) {
        return find(request, keys, "");
    }

    /** As {@link #find(TableRequest, List)}, among the rows that also meet {@code tail}, such as {@code AND a > 0}. */
    public Lookup find(TableRequest request, List<? extends Row> keys, String tail) {
        return read(request, table -> new KeyMatch(table, keys).range(), read -> {
            KeyMatch match = new KeyMatch(read.table(), keys);
            Map<List<@Nullable String>, SelectedRow> found = new HashMap<>();
            read.forEach(tail, row -> found.put(match.identity(row), row));
            List<@Nullable SelectedRow> rows = new ArrayList<>();
            keys.forEach(key -> rows.add(found.get(match.identity(key))));
            return new Lookup(read.table().table(), read.point(), Collections.unmodifiableList(rows));
        });
    }

    private <T> T inTable(ReadServer server, TableRequest request, Function<SourceTable, T> work) {
        MysqlSession session = server.session();
        Statements.execute(session, "START TRANSACTION");
        Statements.openTable(session, request.name());
        T result = work.apply(definitions.current(request, server));
        Statements.execute(session, "COMMIT");
        return result;
    }

    /** Disconnects for good, which ends a read that is under way. */
    @Override
    public void close() {
        link.close();
    }
}
