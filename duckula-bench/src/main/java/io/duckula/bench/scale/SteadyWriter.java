package io.duckula.bench.scale;

import io.duckula.sandbox.MysqlServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;

/** Runs one statement after another at a steady rate, on a thread of its own, until it is closed. */
final class SteadyWriter implements AutoCloseable {
    private final CompletableFuture<Void> writing;
    private volatile boolean closed;
    private volatile int written;

    /** {@code statements} is given the numbers from 1 on. */
    SteadyWriter(MysqlServer mysql, Duration period, IntFunction<String> statements) {
        writing = CompletableFuture.runAsync(
                () -> write(mysql, period, statements), work -> new Thread(work, "writer").start());
    }

    private void write(MysqlServer mysql, Duration period, IntFunction<String> statements) {
        try (Connection connection = mysql.connect();
                Statement statement = connection.createStatement()) {
            long due = System.nanoTime();
            for (int number = 1; !closed; number++) {
                statement.execute(statements.apply(number));
                written = number;
                due += period.toNanos();
                LockSupport.parkNanos(due - System.nanoTime());
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    int written() {
        return written;
    }

    @Override
    public void close() {
        closed = true;
        writing.join();
    }
}
