package io.duckula.bench.scale;

import static io.duckula.bench.harness.Statistics.median;

import io.duckula.bench.harness.Duckula;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.harness.Running;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Report;
import io.duckula.bench.report.Table;
import io.duckula.bench.report.Verdict;
import io.duckula.bench.scale.Spread.Stretch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** How time and memory grow with ten times the rows, in one table and over thousands. */
public final class Growth implements Measure {
    private static final int FULL_TABLES = 5000;
    private static final int RULES = 100;
    private static final int FULL_TRANSACTIONS = 5000;
    private static final int FACTOR = 10;
    private static final Pattern HEAP_LEFT = Pattern.compile("->(\\d+)M");

    private enum Reader {
        TAIL("`tail`"),
        TASK("task into Kafka");

        private final String label;

        Reader(String label) {
            this.label = label;
        }
    }

    private record Run(double seconds, double secondsFromLaunch, double cpuSeconds, int heapMegabytes) {}

    private record Case(String id, Reader reader, Spread spread, Stretch stretch, List<Run> runs) {
        String label() {
            return reader.label + ", " + spread;
        }
    }

    @Override
    public String name() {
        return "growth";
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, InterruptedException {
        try (Spread one = new Spread(1, 1);
                Spread many = new Spread((int) Math.min(FULL_TABLES, lab.plan().scaled(FULL_TABLES)), RULES)) {
            List<Case> cases = new ArrayList<>(prepare(lab, one));
            cases.addAll(prepare(lab, many));
            for (int run = 0; run < lab.plan().runs(); run++) {
                for (Case each : cases) {
                    Run taken = take(lab, each, each.id + "-" + run);
                    lab.progress(each.label() + ", " + Figures.count(each.stretch.rows()) + " rows: "
                            + Figures.of(taken.seconds) + " s");
                    each.runs.add(taken);
                }
            }
            describe(cases, report);
        }
    }

    /** Returns pairs: a small case, then its large one. An untimed task has made the topics by then. */
    private static List<Case> prepare(Lab lab, Spread spread) throws IOException, InterruptedException {
        lab.progress("Writing to " + spread);
        List<Stretch> stretches = spread.write(Math.toIntExact(lab.plan().scaled(FULL_TRANSACTIONS)));
        String name = lab.uniqueName("growth");
        Specs specs = new Specs(name, spread.mysql())
                .kafka(lab.kafka())
                .taskIntoKafka(name, stretches.get(0).from(), spread.rules());
        List<Case> cases = new ArrayList<>();
        for (Reader reader : Reader.values()) {
            for (Stretch stretch : stretches) {
                Case added = new Case(lab.uniqueName(name), reader, spread, stretch, new ArrayList<>());
                cases.add(added);
                for (int run = 0; reader == Reader.TASK && run < lab.plan().runs(); run++) {
                    specs.taskIntoKafka(added.id + "-" + run, stretch.from(), spread.rules());
                }
            }
        }
        lab.duckula().apply(specs.yaml());
        try (Job untimed = Job.start(lab, "task", name)) {
            untimed.awaitAcknowledged(stretches.get(0).rows());
        }
        return cases;
    }

    private static Run take(Lab lab, Case taken, String id) throws IOException, InterruptedException {
        Path collections = lab.folder("gc").resolve("log");
        String options = "-Xmx256m -Xlog:gc:file=" + collections;
        if (taken.reader == Reader.TAIL) {
            return tail(lab, taken, id, options, collections);
        }
        try (Job task = Job.start(lab, "task", id, options)) {
            Curve<?> curve = task.awaitAcknowledged(taken.stretch.rows());
            return new Run(
                    curve.fromFirstRow().seconds(),
                    curve.fromLaunch().seconds(),
                    task.cpu().toMillis() / 1e3,
                    mostHeapLeft(collections));
        }
    }

    private static Run tail(Lab lab, Case taken, String id, String options, Path collections)
            throws IOException, InterruptedException {
        ProcessBuilder command = lab.duckula()
                .measured(
                        id,
                        "tail",
                        "--source=mysql://root@" + taken.spread.mysql().address(),
                        "--rule=" + taken.spread.rules(),
                        "--from=" + taken.stretch.from(),
                        "--until=" + taken.stretch.until());
        Duckula.addJavaOptions(command, options);
        long launch = System.nanoTime();
        long first = launch;
        long last = launch;
        long lines = 0;
        try (Running tail = Running.start("duckula tail", command);
                InputStream output = tail.process().getInputStream()) {
            byte[] buffer = new byte[1 << 16];
            for (int length = output.read(buffer); length >= 0; length = output.read(buffer)) {
                last = System.nanoTime();
                first = lines == 0 ? last : first;
                for (int at = 0; at < length; at++) {
                    lines += buffer[at] == '\n' ? 1 : 0;
                }
                // A process that has exited no longer tells.
                if (lines >= taken.stretch.rows() * 0.99) {
                    tail.cpu();
                }
            }
            tail.awaitSuccess();
            if (lines != taken.stretch.rows()) {
                throw new IOException("tail printed " + lines + " lines, not " + taken.stretch.rows() + ".");
            }
            return new Run(
                    (last - first) / 1e9,
                    (last - launch) / 1e9,
                    tail.cpu().toMillis() / 1e3,
                    mostHeapLeft(collections));
        }
    }

    private static int mostHeapLeft(Path collections) throws IOException {
        return HEAP_LEFT
                .matcher(Files.readString(collections))
                .results()
                .mapToInt(found -> Integer.parseInt(found.group(1)))
                .max()
                .orElse(0);
    }

    private static void describe(List<Case> cases, Report report) {
        Table table = report.table(
                "Growth",
                "Inserts, " + Spread.ROWS_PER_TRANSACTION + " a transaction, in a 256 MB heap. The time from launch and"
                        + " the CPU include reading the tables' definitions and searching the backlog for DDL. The heap"
                        + " is the most that any collection left in use, which may include old garbage.",
                "Reader",
                "Rows",
                "Seconds, first row to last",
                "From launch",
                "CPU seconds",
                "Heap, MB");
        for (Case each : cases) {
            int heap = each.runs.stream().mapToInt(Run::heapMegabytes).max().orElseThrow();
            table.row(
                    each.label(),
                    Figures.count(each.stretch.rows()),
                    Figures.of(median(each.runs, Run::seconds)),
                    Figures.of(median(each.runs, Run::secondsFromLaunch)),
                    Figures.of(median(each.runs, Run::cpuSeconds)),
                    Figures.count(heap));
        }
        for (int pair = 0; pair < cases.size(); pair += 2) {
            double small = median(cases.get(pair).runs, Run::seconds);
            double large = median(cases.get(pair + 1).runs, Run::seconds);
            report.judge(new Verdict(
                    "Ten times the rows in 256 MB: " + cases.get(pair).label(),
                    Figures.of(large) + " s",
                    Figures.of(small) + " s, a tenth of the rows",
                    Figures.times(large / small),
                    "at most " + FACTOR + "x",
                    large <= FACTOR * small));
        }
    }
}
