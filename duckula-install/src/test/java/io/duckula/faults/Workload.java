package io.duckula.faults;

import io.duckula.sandbox.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Seeded writes and DDL on the tables of one database, from three sessions.
 *
 * <p>A later write to a row would heal whatever went wrong with an earlier one. So the writes go to a window of keys that
 * moves on, and leaves each row for good after a few changes. The first rows are written only while they are being dumped.
 */
final class Workload {
    static final String TRANSACTIONS = "transactions";
    static final String SCHEMA_CHANGES = "schema changes";
    static final int OWNERS = 4;
    static final String CREATE_DRIFTING =
            "CREATE TABLE IF NOT EXISTS drifting (id INT PRIMARY KEY, revision INT, owner_id INT, FOREIGN KEY (owner_id) REFERENCES owner (id) ON DELETE CASCADE)";
    static final int PARENTS = 600;
    static final int CHILDREN = 1200;

    private static final int FIRST_NEW_KEY = 10_000;
    private static final int WINDOW = 8;
    private static final int TRANSACTIONS_PER_KEY = 4;
    private static final int WRITERS = 2;

    private final SourcePair<?> source;
    private final Dialect dialect;
    private final String database;
    private final Random seeds;
    private final Tally tally;
    private final SchemaChanges schema;
    private final AtomicInteger transactions = new AtomicInteger();
    private final List<CompletableFuture<Void>> sessions = new ArrayList<>();

    /** No DDL at first: a task's very first start is refused if a column is modified just then. */
    private volatile Phase phase = Phase.LIVE;

    private volatile boolean running;
    private volatile int slowdown = 1;

    Workload(SourcePair<?> source, String database, long seed, Tally tally) {
        this.source = source;
        this.dialect = source.dialect();
        this.schema = new SchemaChanges(dialect);
        this.database = database;
        this.seeds = new Random(seed);
        this.tally = tally;
    }

    void createTables() {
        source.forgetReaders();
        List<String> statements = new ArrayList<>(List.of(
                "CREATE SCHEMA " + database,
                dialect.use(database),
                "CREATE TABLE parent (id INT PRIMARY KEY, revision INT, note VARCHAR(40))",
                "CREATE TABLE child (id INT PRIMARY KEY, revision INT, parent_id INT)",
                "CREATE INDEX by_parent ON child (parent_id)",
                "CREATE TABLE stock_0 (shop VARCHAR(9), id INT, revision INT, PRIMARY KEY (shop, id))",
                "CREATE TABLE owner (id INT PRIMARY KEY)",
                "INSERT INTO owner VALUES " + rows(OWNERS, Integer::toString),
                CREATE_DRIFTING,
                "INSERT INTO parent VALUES " + rows(PARENTS, id -> id + ", 0, 'first'"),
                "INSERT INTO child VALUES " + rows(CHILDREN, id -> id + ", 0, " + id % PARENTS)));
        statements.addAll(dialect.createOwnTables());
        source.primary().execute(statements.toArray(String[]::new));
        source.awaitReplicated();
    }

    private static String rows(int count, IntFunction<String> values) {
        return IntStream.range(0, count).mapToObj(values).collect(Collectors.joining("), (", "(", ")"));
    }

    void enter(Phase next) {
        phase = next;
    }

    /** Multiplies the pauses between transactions and between schema changes from now on. */
    void slowDownBy(int factor) {
        slowdown = factor;
    }

    void start() {
        running = true;
        for (int writer = 0; writer < WRITERS; writer++) {
            Random random = new Random(seeds.nextLong());
            repeat(TRANSACTIONS, () -> transaction(random), () -> random.nextInt(200));
        }
        Random random = new Random(seeds.nextLong());
        repeat(
                SCHEMA_CHANGES,
                () -> phase == Phase.DDL || (phase != Phase.LIVE && random.nextInt(12) == 0)
                        ? schema.next(random)
                        : List.of(),
                () -> 200 + random.nextInt(600));
    }

    void stop() {
        running = false;
        sessions.forEach(CompletableFuture::join);
        sessions.clear();
    }

    /** Commits more than a task keeps in memory, and leaves only a small row behind. */
    void commitLargeTransaction() {
        int id = transactions.incrementAndGet();
        List<String> statements =
                new ArrayList<>(List.of("BEGIN", dialect.upsert("bulky", "id", "revision, content", id + ", 0, ''")));
        for (int revision = 1; revision <= 22; revision++) {
            statements.add("UPDATE bulky SET revision = %d, content = REPEAT('x', %d) WHERE id = %d"
                    .formatted(revision, revision < 22 ? 250_000 : 1, id));
        }
        statements.add("COMMIT");
        insist(() -> statements);
    }

    /** Runs statements until they have all succeeded. */
    void insist(Supplier<List<String>> statements) {
        try (Session session = new Session()) {
            Waits.until("statements have run", () -> session.run(statements.get()));
        }
    }

    private void repeat(String figure, Supplier<List<String>> statements, LongSupplier pauseMillis) {
        sessions.add(Waits.inBackground(figure, () -> {
            try (Session session = new Session()) {
                while (running) {
                    List<String> next = statements.get();
                    if (!next.isEmpty() && session.run(next)) {
                        tally.add(figure, 1);
                    }
                    Waits.pause(slowdown * pauseMillis.getAsLong());
                }
            }
        }));
    }

    private List<String> transaction(Random random) {
        transactions.incrementAndGet();
        List<String> statements = new ArrayList<>(List.of("BEGIN"));
        for (int count = random.nextInt(20) == 0 ? 25 : 1 + random.nextInt(5); count > 0; count--) {
            statements.add(write(random));
        }
        if (random.nextInt(15) == 0) {
            statements.addAll(List.of("SAVEPOINT undone", write(random), "ROLLBACK TO undone"));
        }
        statements.add(random.nextInt(25) == 0 ? "ROLLBACK" : "COMMIT");
        return statements;
    }

    private String write(Random random) {
        boolean old = (phase == Phase.DUMP || phase == Phase.REINDEX) && random.nextInt(4) == 0;
        int parent = old ? random.nextInt(PARENTS) : recentKey(random);
        int child = old ? random.nextInt(CHILDREN) : recentKey(random);
        int key = recentKey(random);
        int revision = random.nextInt(1_000_000);
        String stock = schema.anyStockTable(random);
        String shop = "shop = 'shop" + revision % 3 + "'";
        return switch (random.nextInt(23)) {
            case 0, 1, 2 ->
                dialect.upsert("parent", "id", "revision, note", "%d, %d, '注 %d'".formatted(parent, revision, key));
            case 3, 4 -> "UPDATE parent SET %s WHERE id = %d".formatted(schema.assign("parent", random), parent);
            case 5 -> dialect.move("parent", "note = NULL, id = " + key, "id = " + parent, "id = " + key);
            case 6 -> "DELETE FROM parent WHERE id = " + parent;
            case 7, 8, 9 ->
                dialect.upsert("child", "id", "revision, parent_id", child + ", " + revision + ", " + parent);
            case 10 -> "UPDATE child SET %s WHERE parent_id = %d".formatted(schema.assign("child", random), parent);
            case 11, 12 ->
                "UPDATE child SET parent_id = %s WHERE id = %d".formatted(revision % 8 == 0 ? "NULL" : key, child);
            case 13 -> dialect.move("child", "id = " + key, "id = " + child, "id = " + key);
            case 14 -> "DELETE FROM child WHERE id = " + child;
            case 15, 16 ->
                dialect.upsert(
                        stock, "shop, id", "revision", "'shop%d', %d, %d".formatted(revision % 2, key, revision));
            case 17 ->
                dialect.move(stock, shop, "shop = 'shop" + key % 2 + "' AND id = " + key, shop + " AND id = " + key);
            case 18 -> "DELETE FROM %s WHERE id = %d".formatted(stock, key);
            case 19, 20 -> dialect.upsert("parted", "id", "revision", key + ", " + revision);
            default ->
                dialect.upsert("drifting", "id", "revision, owner_id", key + ", " + revision + ", " + key % OWNERS);
        };
    }

    private int recentKey(Random random) {
        return FIRST_NEW_KEY + transactions.get() / TRANSACTIONS_PER_KEY + random.nextInt(WINDOW);
    }

    /** A connection to whichever server is the primary, as an application has. */
    private final class Session implements AutoCloseable {
        private Database server;
        private Connection connection;

        /** False after an outage or a deadlock. What became of the statements then is for the source to say. */
        boolean run(List<String> statements) {
            source.writing().lock();
            try {
                if (connection == null || server != source.primary()) {
                    close();
                    server = source.primary();
                    connection = server.connect();
                    connection.createStatement().execute(dialect.use(database));
                }
                try (Statement statement = connection.createStatement()) {
                    for (String sql : statements) {
                        statement.execute(sql);
                    }
                }
                return true;
            } catch (SQLException e) {
                close();
                return false;
            } finally {
                source.writing().unlock();
            }
        }

        @Override
        public void close() {
            try {
                if (connection != null) {
                    connection.close();
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            } finally {
                connection = null;
            }
        }
    }
}
