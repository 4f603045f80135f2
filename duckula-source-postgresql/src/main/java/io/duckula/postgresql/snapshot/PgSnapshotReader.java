package io.duckula.postgresql.snapshot;

import static java.util.Objects.requireNonNull;

import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.source.LazyConnection;
import io.duckula.common.source.catalog.Catalog;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.Chunk;
import io.duckula.common.source.read.Lookup;
import io.duckula.common.source.read.MissingTableException;
import io.duckula.common.source.read.ScanPosition;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.SnapshotRow;
import io.duckula.common.source.read.TableRequest;
import io.duckula.common.source.read.TableSelection;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.postgresql.catalog.PgCatalog;
import io.duckula.postgresql.catalog.PgCatalogReader;
import io.duckula.postgresql.catalog.PgColumn;
import io.duckula.postgresql.catalog.PgRow;
import io.duckula.postgresql.catalog.PgTable;
import io.duckula.postgresql.connection.PgFailures;
import io.duckula.postgresql.connection.PgSession;
import io.duckula.postgresql.connection.PgSql;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** Reads tables with COPY. Each read has a transaction of its own, since a snapshot that is older than a rewrite sees no rows. */
public final class PgSnapshotReader implements SnapshotReader {
    /** How long a query may be silent. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final int TABLES_KEPT = 1024;

    /** One version of a table, with the columns that a request asks for. */
    private record Shape(PgTable definition, PgRow.Layout layout) {}

    private final ConnectionSettings settings;
    private final ReadVersions versions;
    private final Map<List<Object>, Shape> shapes;
    private final LazyConnection<PgSession> source;
    /** The tables of the transaction that {@link #inSnapshot} has open; empty if there is none. */
    private final Map<TableRequest, Shape> opened = new HashMap<>();

    private long snapshotVersion;
    private LongUnaryOperator versionAt = lsn -> Change.NO_VERSION;

    public PgSnapshotReader(ConnectionSettings settings, ReadVersions versions) {
        this(settings, versions, new ConcurrentHashMap<>());
    }

    private PgSnapshotReader(ConnectionSettings settings, ReadVersions versions, Map<List<Object>, Shape> shapes) {
        this.settings = settings;
        this.versions = versions;
        this.shapes = shapes;
        this.source = PgSession.lazily(settings, this::setUp);
    }

    private void setUp(PgSession session) {
        // A key that is refused costs the connection, and the reads after it go on without the snapshot.
        opened.clear();
        versionAt = versions.of(session);
        session.waitForAnswers(PATIENCE);
    }

    @Override
    public SnapshotReader sibling() {
        return new PgSnapshotReader(settings, versions, shapes);
    }

    @Override
    public long version() {
        return source.call(session -> versionAt.applyAsLong(session.flushedLsn()));
    }

    @Override
    public Catalog catalog(Predicate<String> databases) {
        return source.call(session -> PgCatalog.read(session, databases));
    }

    @Override
    public Map<String, Long> estimateRows(String database) {
        return source.call(session -> estimateRows(session, database));
    }

    /** A table that was never analysed goes by the count of its writes. */
    public static Map<String, Long> estimateRows(PgSession session, String schema) {
        return session.query("""
                        SELECT root.relname, sum(CASE WHEN c.reltuples > 0 THEN c.reltuples::bigint ELSE pg_stat_get_live_tuples(c.oid) END)
                        FROM pg_class c JOIN pg_class root ON root.oid = coalesce(pg_partition_root(c.oid), c.oid)
                          JOIN pg_namespace n ON n.oid = root.relnamespace WHERE c.relkind = 'r' AND nspname = ? GROUP BY 1""", row -> Map.entry(row.getString(1), row.getLong(2)), schema).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public Table describe(TableRequest request) {
        return source.call(session -> shape(session, request)).layout.table();
    }

    @Override
    public Table validate(TableSelection selection) {
        return source.call(session -> inTable(session, selection.request(), shape -> {
            String condition = new PgKeyRanges(shape.definition).between(List.of(), List.of(), selection.startId())
                    + PgKeyRanges.and(selection);
            session.execute("SELECT FROM " + shape.definition.from() + " WHERE " + condition + " LIMIT 0");
            return shape.layout.table();
        }));
    }

    @Override
    public Splitter split(TableSelection selection, ScanPosition from, int maxRows) {
        AtomicReference<ScanPosition> at = new AtomicReference<>(from);
        return rows -> {
            ScanPosition before = requireNonNull(at.get());
            if (before.complete()) {
                return null;
            }
            Chunk chunk = source.call(session -> inTable(
                    session,
                    selection.request(),
                    shape -> nextChunk(session, selection, shape.definition, before, rows)));
            at.set(chunk.end());
            return chunk;
        };
    }

    /** The selection's condition is left out unless rows must be counted, since a rare match would make one query scan the table. */
    private static Chunk nextChunk(
            PgSession session, TableSelection selection, PgTable table, ScanPosition before, int rows) {
        PgKeyRanges ranges = new PgKeyRanges(table);
        ScanPosition at =
                ranges.signature().equals(before.keyOrder()) ? before : ScanPosition.startOf(selection.name());
        long step = Math.min(rows, selection.maxRows() - at.counted());
        String condition = ranges.between(at.bound(), List.of(), selection.startId())
                + among(table, selection)
                + (selection.maxRows() == Long.MAX_VALUE ? "" : PgKeyRanges.and(selection));
        List<String> bound = table.key().isEmpty()
                ? List.of()
                : session.call(connection -> {
                    try (Statement statement = connection.createStatement()) {
                        statement.setEscapeProcessing(false);
                        try (ResultSet row = statement.executeQuery(ranges.boundAfter(condition, step))) {
                            return row.next() ? PgSession.strings(row, 1) : List.of();
                        }
                    }
                });
        long counted = at.counted() + (bound.isEmpty() ? 0 : step);
        return new Chunk(
                selection,
                at.bound(),
                new ScanPosition(
                        selection.name(),
                        ranges.signature(),
                        bound,
                        counted,
                        bound.isEmpty() || counted >= selection.maxRows()),
                table.key().isEmpty());
    }

    /** SQL that extends a condition. */
    private static String among(PgTable table, TableSelection selection) {
        List<Row> values = selection.among();
        return values.isEmpty()
                ? ""
                : " AND "
                        + new PgKeyMatch(
                                        table.toTable(
                                                selection.name(),
                                                selection.request().rule(),
                                                ZoneOffset.UTC),
                                        values.get(0).table())
                                .condition(values);
    }

    @Override
    public boolean read(Chunk chunk, long maxRowBytes, RowHandler handler) {
        TableSelection selection = chunk.selection();
        String limit =
                chunk.inOnePiece() && selection.maxRows() != Long.MAX_VALUE ? " LIMIT " + selection.maxRows() : "";
        try {
            return source.call(session -> {
                long version = awaitVisible(session, selection.request());
                return inTable(session, selection.request(), shape -> {
                    copy(
                            session,
                            shape,
                            new PgKeyRanges(shape.definition).of(chunk)
                                    + among(shape.definition, selection)
                                    + PgKeyRanges.and(selection)
                                    + limit,
                            maxRowBytes,
                            row -> handler.accept(version, row));
                    return true;
                });
            });
        } catch (EndedEarly ended) {
            return false;
        }
    }

    /** Returns the version of a read that starts now. It holds no lock while it waits, or DDL and all behind it would wait too. */
    private long awaitVisible(PgSession session, TableRequest request) {
        if (opened.containsKey(request)) {
            return snapshotVersion;
        }
        long version = versionAt.applyAsLong(session.flushedLsn());
        new Visibility(session).awaitWriters(shape(session, request).definition);
        return version;
    }

    @Override
    public Lookup find(TableSelection selection, List<? extends Row> keys) {
        return lookUp(selection, keys, source.call(session -> awaitVisible(session, selection.request())));
    }

    @Override
    public Optional<Lookup> findAfter(Set<String> transactions, List<? extends Row> keys) {
        if (!source.call(session -> awaitCommitted(session, transactions))) {
            return Optional.empty();
        }
        return Optional.of(
                lookUp(TableSelection.allRows(TableRequest.like(keys.get(0).table())), keys, Change.NO_VERSION));
    }

    /** Returns false, at once, unless they are all ids of this kind of server. */
    private static boolean awaitCommitted(PgSession session, Set<String> transactions) {
        if (!transactions.stream().allMatch(id -> id.matches("[0-9]{1,10}"))) {
            return false;
        }
        new Visibility(session)
                .awaitCommitted(transactions.stream().map(Long::valueOf).toList());
        return true;
    }

    /** The locks come before the first query, which takes the snapshot. So no rewrite of a table can lie between the two. */
    @Override
    public <T> T inSnapshot(List<TableRequest> tables, Set<String> transactions, Supplier<T> reads) {
        return source.call(session -> {
            snapshotVersion = !transactions.isEmpty() && awaitCommitted(session, transactions)
                    ? Change.NO_VERSION
                    : tables.stream()
                            .mapToLong(table -> awaitVisible(session, table))
                            .min()
                            .orElseThrow();
            begin(
                    session,
                    tables.get(0).name(),
                    tables.stream()
                            .map(table -> PgSql.name(table.name()))
                            .collect(Collectors.joining(
                                    ", ",
                                    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; LOCK ",
                                    " IN ACCESS SHARE MODE")));
            try {
                tables.forEach(table -> opened.put(table, shape(session, table)));
                T result = reads.get();
                if (!opened.isEmpty()) {
                    session.execute("COMMIT");
                }
                return result;
            } finally {
                opened.clear();
            }
        });
    }

    /** A key from a target may be no value of its column. It fails the whole query, which is halved until that key stands alone. */
    private Lookup lookUp(TableSelection selection, List<? extends Row> keys, long version) {
        try {
            return source.call(session -> inTable(session, selection.request(), shape -> {
                Table table = shape.layout.table();
                List<@Nullable SnapshotRow> rows = new ArrayList<>();
                if (!keys.isEmpty()) {
                    PgKeyMatch match = new PgKeyMatch(table, keys.get(0).table());
                    Map<List<@Nullable String>, PgRow> found = new HashMap<>();
                    copy(session, shape, match.condition(keys) + PgKeyRanges.and(selection), Long.MAX_VALUE, row -> {
                        found.put(match.identity(row), row);
                        return true;
                    });
                    keys.forEach(key -> rows.add(found.get(match.identity(key))));
                }
                return new Lookup(table, version, rows);
            }));
        } catch (FatalException refused) {
            if (!PgFailures.stateOf(refused).startsWith("22")
                    || !selection.condition().isEmpty()) {
                throw refused;
            }
            if (keys.size() == 1) {
                return withoutValue(selection, keys.get(0), version, refused);
            }
            Lookup first = lookUp(selection, keys.subList(0, keys.size() / 2), version);
            List<@Nullable SnapshotRow> rows = new ArrayList<>(first.rows());
            rows.addAll(lookUp(selection, keys.subList(keys.size() / 2, keys.size()), version)
                    .rows());
            return new Lookup(first.table(), version, rows);
        }
    }

    /** Only if the key itself is refused is its row gone. Otherwise the row exists, and cannot be printed. */
    private Lookup withoutValue(TableSelection selection, Row key, long version, FatalException refused) {
        Shape shape = source.call(session -> shape(session, selection.request()));
        String condition = new PgKeyMatch(shape.layout.table(), key.table()).condition(List.of(key));
        try {
            source.call(session -> {
                session.execute("SELECT FROM " + shape.definition.from() + " WHERE " + condition);
                return session;
            });
        } catch (FatalException again) {
            if (PgFailures.stateOf(again).startsWith("22")) {
                return new Lookup(shape.layout.table(), version, Collections.singletonList(null));
            }
        }
        throw refused;
    }

    /** Each line ends in a value that says whether the row's large values were withheld. */
    private static void copy(
            PgSession session, Shape shape, String condition, long maxRowBytes, Predicate<PgRow> handler) {
        List<PgColumn> columns = shape.definition.columns();
        String size = columns.stream()
                .flatMap(column -> Stream.ofNullable(column.type().sizeOf(PgSql.name(column.name()))))
                .collect(Collectors.joining("::bigint + "));
        boolean guarded = maxRowBytes != Long.MAX_VALUE && !size.isEmpty();
        String fits = guarded ? size + " <= " + maxRowBytes : "TRUE";
        StringJoiner list = new StringJoiner(", ");
        for (PgColumn column : columns) {
            String name = PgSql.name(column.name());
            list.add(
                    guarded && column.type().sizeOf(name) != null
                            ? "CASE WHEN " + fits + " THEN " + name + " END"
                            : name);
        }
        String sql = "COPY (SELECT " + list.add(fits) + " FROM " + shape.definition.from() + " WHERE " + condition
                + ") TO STDOUT";
        session.call(connection -> {
            CopyOut rows = connection.unwrap(PGConnection.class).getCopyAPI().copyOut(sql);
            for (byte[] line = rows.readFromCopy(); line != null; line = rows.readFromCopy()) {
                if (line[line.length - 2] != 't'
                        || !handler.test(new PgRow(shape.layout, line, CopyText.spans(line, columns.size())))) {
                    throw new EndedEarly();
                }
            }
            return rows;
        });
    }

    /** The lock keeps DDL out, so the table stays as it is described. */
    private <T> T inTable(PgSession session, TableRequest request, Function<Shape, T> work) {
        if (opened.containsKey(request)) {
            return work.apply(shape(session, request));
        }
        begin(session, request.name(), "BEGIN READ ONLY; SELECT FROM ONLY " + PgSql.name(request.name()) + " LIMIT 0");
        T result = work.apply(shape(session, request));
        session.execute("COMMIT");
        return result;
    }

    private static void begin(PgSession session, TableName table, String sql) {
        try {
            session.execute(sql);
        } catch (FatalException refused) {
            throw PgFailures.stateOf(refused).equals("42P01") ? MissingTableException.certain(table) : refused;
        }
    }

    /** Gives the same instance for as long as the table stays the same. */
    private Shape shape(PgSession session, TableRequest request) {
        Shape held = opened.get(request);
        if (held != null) {
            return held;
        }
        PgTable now = new PgCatalogReader(session)
                .table(request.name())
                .orElseThrow(() -> MissingTableException.certain(request.name()))
                .narrowed(name ->
                        request.columns().isEmpty() || request.columns().contains(name.toLowerCase(Locale.ROOT)));
        if (shapes.size() > TABLES_KEPT) {
            shapes.clear();
        }
        return shapes.compute(
                List.of(request.name(), request.rule().items(), request.columns()),
                (key, known) -> known != null && known.definition.equals(now)
                        ? known
                        : new Shape(
                                now, new PgRow.Layout(now.toTable(request.name(), request.rule(), settings.zone()))));
    }

    @Override
    public void close() {
        source.close();
    }

    /** Drops the connection, which is the quickest way to end a COPY. */
    private static final class EndedEarly extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
