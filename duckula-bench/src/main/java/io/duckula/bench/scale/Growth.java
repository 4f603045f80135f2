package io.duckula.bench.scale;

import static io.duckula.bench.harness.Statistics.median;
import static java.util.Objects.requireNonNull;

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
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** How time and memory grow with ten times the rows, and with ten times the tables. */
public final class Growth implements Measure {
    private static final int FULL_TABLES = 5000;
    private static final int RULES = 100;
    private static final int FULL_TRANSACTIONS = 5000;
    private static final int FACTOR = 10;

    private enum Reader {
        TAIL("`tail`"),
        TASK("task into Kafka");

        private final String label;

        Reader(String label) {
            this.label = label;
        }
    }

    private record Run(double seconds, double secondsFromLaunch, double cpuSeconds) {}

    private record Case(Reader reader, Spread spread, Stretch stretch) {
        String label() {
            return reader.label + ", " + spread + ", " + Figures.count(stretch.rows()) + " rows";
        }
    }

    private record Result(String label, List<Run> runs, int heapMegabytes) {}

    private record Results(Result tenthOfRows, Result allRows) {}

    @Override
    public String name() {
        return "growth";
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, InterruptedException {
        Table table = report.table(
                "Growth",
                "Inserts, " + Spread.ROWS_PER_TRANSACTION + " a transaction, in a 256 MB heap. The time from launch and"
                        + " the CPU include reading the tables' definitions and searching the backlog for DDL. The heap"
                        + " is the most that forced collections left in a further run, which is not timed.",
                "Case",
                "Seconds, first row to last",
                "From launch",
                "CPU seconds",
                "Heap, MB");
        int tables = (int) Math.min(FULL_TABLES, lab.plan().scaled(FULL_TABLES));
        Map<Reader, Results> one = measure(lab, 1, table);
        Map<Reader, Results> some = measure(lab, Math.max(1, tables / FACTOR), table);
        Map<Reader, Results> many = measure(lab, tables, table);
        one.values().forEach(results -> judge(report, "rows", results.tenthOfRows, results.allRows));
        many.forEach((reader, results) -> {
            judge(report, "rows", results.tenthOfRows, results.allRows);
            judge(report, "tables", requireNonNull(some.get(reader)).allRows, results.allRows);
        });
    }

    private static Map<Reader, Results> measure(Lab lab, int tables, Table table)
            throws IOException, InterruptedException {
        try (Spread spread = new Spread(tables, RULES)) {
            lab.progress("Writing to " + spread);
            List<Stretch> stretches = spread.write(Math.toIntExact(lab.plan().scaled(FULL_TRANSACTIONS)));
            Stretch tenth = stretches.get(0);
            Stretch all = stretches.get(1);
            // The first task makes the topics.
            take(lab, new Case(Reader.TASK, spread, tenth), LiveHeap.in(lab), false);
            Map<Reader, Results> results = new EnumMap<>(Reader.class);
            for (Reader reader : Reader.values()) {
                results.put(
                        reader,
                        new Results(
                                measure(lab, new Case(reader, spread, tenth), table),
                                measure(lab, new Case(reader, spread, all), table)));
            }
            return results;
        }
    }

    private static Result measure(Lab lab, Case taken, Table table) throws IOException, InterruptedException {
        lab.progress(taken.label());
        List<Run> runs = new ArrayList<>();
        while (runs.size() < lab.plan().runs()) {
            runs.add(take(lab, taken, LiveHeap.in(lab), false));
        }
        LiveHeap heap = LiveHeap.in(lab);
        take(lab, taken, heap, true);
        table.row(
                taken.label(),
                Figures.of(median(runs, Run::seconds)),
                Figures.of(median(runs, Run::secondsFromLaunch)),
                Figures.of(median(runs, Run::cpuSeconds)),
                Figures.count(heap.megabytes()));
        return new Result(taken.label(), runs, heap.megabytes());
    }

    private static Run take(Lab lab, Case taken, LiveHeap heap, boolean collects)
            throws IOException, InterruptedException {
        String id = lab.uniqueName("growth");
        if (taken.reader == Reader.TAIL) {
            return tail(lab, taken, id, heap, collects);
        }
        lab.duckula()
                .apply(new Specs(id, taken.spread.mysql())
                        .kafka(lab.kafka())
                        .taskIntoKafka(id, taken.stretch.from(), taken.spread.rules())
                        .yaml());
        try (Job task = Job.start(lab, "task", id, heap.javaOptions())) {
            for (long rows = 0; collects && rows < taken.stretch.rows(); rows = task.acknowledged()) {
                if (rows > 0) {
                    task.collectGarbage();
                }
                Thread.sleep(100);
            }
            Curve<?> curve = task.awaitAcknowledged(taken.stretch.rows());
            if (collects) {
                task.collectGarbage();
            }
            return new Run(
                    curve.fromFirstRow().seconds(),
                    curve.fromLaunch().seconds(),
                    task.cpu().toMillis() / 1e3);
        }
    }

    private static Run tail(Lab lab, Case taken, String id, LiveHeap heap, boolean collects)
            throws IOException, InterruptedException {
        ProcessBuilder command = lab.duckula()
                .measured(
                        id,
                        "tail",
                        "--source=mysql://root@" + taken.spread.mysql().address(),
                        "--rule=" + taken.spread.rules(),
                        "--from=" + taken.stretch.from(),
                        "--until=" + taken.stretch.until());
        Duckula.addJavaOptions(command, heap.javaOptions());
        long launch = System.nanoTime();
        long first = launch;
        long last = launch;
        long lines = 0;
        long collectAt = taken.stretch.rows() / 10;
        try (Running tail = Running.start("duckula tail", command);
                InputStream output = tail.process().getInputStream()) {
            byte[] buffer = new byte[1 << 16];
            for (int length = output.read(buffer); length >= 0; length = output.read(buffer)) {
                last = System.nanoTime();
                first = lines == 0 ? last : first;
                for (int at = 0; at < length; at++) {
                    lines += buffer[at] == '\n' ? 1 : 0;
                }
                if (collects && lines >= collectAt) {
                    tail.collectGarbage();
                    collectAt += taken.stretch.rows() / 5;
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
                    (last - first) / 1e9, (last - launch) / 1e9, tail.cpu().toMillis() / 1e3);
        }
    }

    private static void judge(Report report, String what, Result small, Result large) {
        judgeTime(report, "Ten times the " + what + ", first row to last: ", small, large, Run::seconds);
        judgeTime(report, "Ten times the " + what + ", time from launch: ", small, large, Run::secondsFromLaunch);
        double growth = (double) large.heapMegabytes / small.heapMegabytes;
        report.judge(new Verdict(
                "Ten times the " + what + ", heap: " + large.label,
                large.heapMegabytes + " MB",
                small.heapMegabytes + " MB",
                Figures.times(growth),
                "at most " + LiveHeap.MOST_GROWTH + "x",
                growth <= LiveHeap.MOST_GROWTH));
    }

    private static void judgeTime(
            Report report, String title, Result small, Result large, ToDoubleFunction<Run> seconds) {
        double before = median(small.runs, seconds);
        double after = median(large.runs, seconds);
        report.judge(new Verdict(
                title + large.label,
                Figures.of(after) + " s",
                Figures.of(before) + " s",
                Figures.times(after / before),
                "at most " + FACTOR + "x",
                after <= FACTOR * before));
    }
}
