package io.duckula.e2e;

import io.duckula.sandbox.MysqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Inserts, updates, re-keys and deletes rows of {@code orders} in seeded transactions, until closed or cut off. */
final class Writer implements AutoCloseable {
    private static final int KEYS = 300;

    private final AtomicBoolean stopped = new AtomicBoolean();
    private final CompletableFuture<Void> running;

    Writer(MysqlServer mysql, String database, long seed) {
        running = CompletableFuture.runAsync(
                () -> write(mysql, database + ".orders", new Random(seed)), work -> new Thread(work, "writer").start());
    }

    static void createTable(MysqlServer mysql, String database) {
        mysql.execute("CREATE TABLE " + database + ".orders (id INT PRIMARY KEY, revision BIGINT, note VARCHAR(40))");
    }

    private void write(MysqlServer mysql, String table, Random random) {
        try (Connection connection = mysql.connect();
                Statement sql = connection.createStatement()) {
            connection.setAutoCommit(false);
            while (!stopped.get()) {
                for (int left = random.nextInt(1, 5); left > 0; left--) {
                    int id = random.nextInt(KEYS);
                    sql.execute(
                            switch (random.nextInt(6)) {
                                case 0 -> "DELETE FROM " + table + " WHERE id = " + id;
                                case 1 ->
                                    "UPDATE IGNORE " + table + " SET id = " + random.nextInt(KEYS) + " WHERE id = "
                                            + id;
                                case 2 ->
                                    "UPDATE " + table + " SET revision = revision + 1 WHERE id BETWEEN " + id + " AND "
                                            + (id + 3);
                                default ->
                                    "REPLACE INTO " + table + " (id, revision, note) VALUES (" + id + ", "
                                            + random.nextInt() + ", '订单')";
                            });
                }
                connection.commit();
                // Paces the load, so that the writer leaves the processors to what is tested.
                sql.execute("DO SLEEP(0.01)");
            }
        } catch (SQLException e) {
            if (!String.valueOf(e.getSQLState()).startsWith("08")) {
                throw new IllegalStateException(e);
            }
        }
    }

    @Override
    public void close() {
        stopped.set(true);
        running.join();
    }
}
