package io.duckula.bench.latency;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.bench.adapter.Stamps;
import io.duckula.bench.harness.Plan;
import io.duckula.bench.harness.Running;
import io.duckula.bench.harness.Statistics;
import io.duckula.bench.workload.Orders;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Transactions of one inserted row each: a burst that has a contender's code compiled, and then 1,000 a second. */
final class Load {
    private static final long PERIOD_NANOS = 1_000_000;
    private static final int FULL_BURST = 12_000;
    private static final int FULL_SETTLING = 2_000;
    private static final int FULL_MEASURED = 5_000;

    private final int burstEnd;
    private final int firstMeasured;
    private final List<String> inserts;

    Load(Plan plan) {
        burstEnd = 1 + Math.toIntExact(plan.scaled(FULL_BURST));
        firstMeasured = burstEnd + Math.toIntExact(plan.scaled(FULL_SETTLING));
        Orders orders = new Orders();
        inserts = IntStream.rangeClosed(1, firstMeasured + Math.toIntExact(plan.scaled(FULL_MEASURED)))
                .mapToObj(id -> orders.insert(id, 1))
                .toList();
    }

    int transactions() {
        return inserts.size();
    }

    int measured() {
        return inserts.size() - firstMeasured;
    }

    /**
     * Writes every transaction, and returns how long the measured ones took to arrive.
     *
     * @param echo is given each statement as a line, at the moment from which its delay counts
     */
    Delays write(Connection mysql, Running contender, Stamps arrivals, OutputStream echo)
            throws SQLException, IOException, InterruptedException {
        long[] commits = new long[inserts.size()];
        long due = 0;
        mysql.setAutoCommit(false);
        try (Statement statement = mysql.createStatement()) {
            statement.setEscapeProcessing(false);
            for (int i = 0; i < inserts.size(); i++) {
                // The contender must have started before the burst, and caught up after it.
                if (i == 1 || i == burstEnd) {
                    awaitArrival(i - 1, contender, arrivals);
                    due = System.nanoTime();
                }
                if (i >= burstEnd) {
                    due += PERIOD_NANOS;
                    pauseUntil(due);
                }
                byte[] line = (inserts.get(i) + "\n").getBytes(UTF_8);
                statement.execute(inserts.get(i));
                commits[i] = System.nanoTime();
                echo.write(line);
                echo.flush();
                mysql.commit();
            }
        }
        long ended = System.nanoTime();
        awaitArrival(inserts.size() - 1, contender, arrivals);
        double[] millis = IntStream.range(firstMeasured, inserts.size())
                .mapToDouble(i -> (arrivals.arrival(i) - commits[i]) / 1e6)
                .toArray();
        if (Statistics.percentile(1, millis) <= 0) {
            throw new IOException(
                    contender.name() + " had rows before their commits: it repeated some, or has another clock.");
        }
        return new Delays(
                Statistics.percentile(50, millis),
                Statistics.percentile(99, millis),
                Statistics.percentile(100, millis),
                measured() * 1e9 / (ended - commits[firstMeasured - 1]));
    }

    private static void awaitArrival(int row, Running contender, Stamps arrivals)
            throws IOException, InterruptedException {
        contender.await("deliver row " + (row + 1), () -> arrivals.hasArrived(row));
    }

    private static void pauseUntil(long due) {
        for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
