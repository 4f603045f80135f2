package io.duckula.bench.scale;

import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.harness.Statistics;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Report;
import io.duckula.bench.report.Verdict;
import io.duckula.bench.workload.Backlog;
import io.duckula.bench.workload.Orders;
import io.duckula.bench.workload.Workload;
import io.duckula.sandbox.MysqlServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A task that applies a backlog to another MySQL, beside that server doing it as a replica. */
public record ReplicaRate(Workload workload) implements Measure {
    private record Round(double task, double replica) {}

    @Override
    public String name() {
        return "replica-" + workload.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, SQLException, InterruptedException {
        lab.progress("Writing workload " + workload);
        Backlog backlog = workload.write(lab.mysql(), lab.plan().scale());
        List<Round> rounds = new ArrayList<>();
        try (MysqlServer target = Lab.mysqlSettings().serverId(2).start()) {
            for (int run = 0; run < lab.plan().runs(); run++) {
                rounds.add(new Round(secondsOfATask(lab, backlog, target), secondsOfAReplica(lab, backlog, target)));
                lab.progress("  " + rounds.get(run));
            }
        }
        double task = backlog.changes() / Statistics.median(rounds, Round::task);
        double replica = backlog.changes() / Statistics.median(rounds, Round::replica);
        report.judge(new Verdict(
                "Backlog " + workload + " into MySQL, from launch",
                Figures.of(task) + " rows/s",
                Figures.of(replica) + " (a replica)",
                Figures.times(task / replica),
                "at least " + Figures.times(1),
                task >= replica));
    }

    private static double secondsOfATask(Lab lab, Backlog backlog, MysqlServer target)
            throws IOException, InterruptedException {
        empty(target);
        String id = lab.uniqueName("copy");
        lab.duckula()
                .apply(new Specs(id, lab.mysql())
                        .add("{kind: middleware, id: %s, type: jdbc, url: 'jdbc:mysql://%s/shop', user: root}"
                                .formatted(id, target.address()))
                        .add(
                                "{kind: task, id: %1$s, instance: %1$s, middleware: %1$s, from: '%2$s', rules: 'shop`orders`{}'}"
                                        .formatted(id, backlog.from()))
                        .yaml());
        lab.duckula().run("position", id, "--set", backlog.from());
        double seconds;
        try (Job task = Job.start(lab, "task", id)) {
            seconds = task.awaitAcknowledged(backlog.changes()).fromLaunch().seconds();
        }
        lab.duckula().run("delete", "task", id);
        requireEqual(lab.mysql(), target);
        return seconds;
    }

    private static double secondsOfAReplica(Lab lab, Backlog backlog, MysqlServer target) throws IOException {
        empty(target);
        target.execute("SET GLOBAL gtid_purged = '" + backlog.gtidsBefore() + "'");
        String caughtUp = "SELECT WAIT_FOR_EXECUTED_GTID_SET('" + lab.mysql().gtidSet() + "', 600)";
        long launch = System.nanoTime();
        target.replicateFrom(lab.mysql());
        target.execute(caughtUp);
        double seconds = (System.nanoTime() - launch) / 1e9;
        target.stopReplicating();
        requireEqual(lab.mysql(), target);
        return seconds;
    }

    private static void empty(MysqlServer target) {
        Orders.recreate(target);
        target.execute("RESET BINARY LOGS AND GTIDS");
    }

    private static void requireEqual(MysqlServer source, MysqlServer target) throws IOException {
        String checksum = "SELECT CONCAT(COUNT(*), '/', SUM(CRC32(CONCAT_WS('|', " + String.join(", ", Orders.COLUMNS)
                + ")))) FROM shop.orders";
        if (!source.queryString(checksum).equals(target.queryString(checksum))) {
            throw new IOException("The target's table differs from the source's.");
        }
    }
}
