package io.duckula.bench.latency;

import static java.util.Objects.requireNonNull;

import io.duckula.bench.adapter.Assignment;
import io.duckula.bench.adapter.Stamps;
import io.duckula.bench.check.Truth;
import io.duckula.bench.contender.Contender;
import io.duckula.bench.contender.FileSink;
import io.duckula.bench.contender.Limits;
import io.duckula.bench.contender.Sink;
import io.duckula.bench.contender.TopicSink;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Running;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Panel;
import io.duckula.bench.report.Report;
import io.duckula.bench.report.Table;
import io.duckula.bench.workload.Orders;
import io.duckula.sandbox.MysqlServer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts contenders under the same load in turn, each alone with the servers. */
final class Trial {
    /** Who stamps a row's arrival. */
    enum End {
        RECEIVER,
        PRODUCER,
        COMMITTED_READER
    }

    private final Lab lab;
    private final String name;
    private final boolean intoKafka;
    private final End end;
    private final Load load;
    private final Map<Contender, List<Delays>> runs = new LinkedHashMap<>();

    Trial(Lab lab, String name, End end) {
        this.lab = lab;
        this.name = name;
        this.end = end;
        this.intoKafka = end != End.RECEIVER;
        this.load = new Load(lab.plan());
    }

    void run(List<Contender> contenders) throws IOException, SQLException, InterruptedException {
        for (int run = 0; run < lab.plan().runs(); run++) {
            for (Contender contender : contenders) {
                Path folder = lab.folder(name);
                try (Sink sink = intoKafka
                        ? new TopicSink(new Assignment.Topic(lab.kafka().address(), lab.uniqueName(name)))
                        : new FileSink(load.transactions(), folder)) {
                    Delays delays = runOnce(contender, sink, folder);
                    runs.computeIfAbsent(contender, unused -> new ArrayList<>()).add(delays);
                    lab.progress("  %s: p50 %s ms, p99 %s ms"
                            .formatted(contender.name(), Figures.of(delays.p50()), Figures.of(delays.p99())));
                }
            }
        }
    }

    double p99(Contender contender) {
        return Delays.median(requireNonNull(runs.get(contender))).p99();
    }

    void describe(Report report, String title, String arrival) {
        String caption = "Milliseconds from just before `COMMIT` is sent until %s, over %s single-row transactions."
                .formatted(arrival, Figures.count(load.measured()));
        Table table = report.table(title, caption, "Reader", "p50", "p99", "Longest", "Transactions/s");
        List<Panel.Bar> bars = new ArrayList<>();
        runs.forEach((contender, delays) -> {
            Delays median = Delays.median(delays);
            table.row(
                    contender.name(),
                    Figures.of(median.p50()),
                    Figures.of(median.p99()),
                    Figures.of(median.longest()),
                    Figures.of(median.transactionsPerSecond()));
            bars.add(new Panel.Bar(contender.name(), median.p99(), contender.side()));
        });
        report.plot(new Panel(title, "p99 in ms at 1,000 transactions a second; less is better", bars));
    }

    private Delays runOnce(Contender contender, Sink sink, Path folder)
            throws IOException, SQLException, InterruptedException {
        MysqlServer mysql = lab.mysql();
        Orders.recreate(mysql);
        mysql.execute("FLUSH BINARY LOGS");
        Assignment assignment = new Assignment(
                mysql.port(), mysql.position(), mysql.gtidSet(), null, load.transactions(), sink.topic(), folder);
        Stamps arrivals = new Stamps(end == End.COMMITTED_READER ? lab.folder(name) : folder, assignment.rows());
        Delays delays;
        try (CommittedReader unused = end == End.COMMITTED_READER
                        ? new CommittedReader(requireNonNull(sink.topic()), arrivals)
                        : null;
                Connection connection = mysql.connect();
                Running running = contender.prepare(lab, assignment, sink).start()) {
            OutputStream echo = contender.equals(Limits.BARE_PRODUCER)
                    ? running.process().getOutputStream()
                    : OutputStream.nullOutputStream();
            delays = load.write(connection, running, arrivals, echo);
            running.await("write its last row", () -> intoKafka || Files.exists(assignment.doneMarker()));
        }

        sink.check(contender, Truth.read(mysql, load.transactions()));
        return delays;
    }
}
