package io.duckula.bench;

import io.duckula.bench.bulk.BulkLoad;
import io.duckula.bench.console.OverviewTime;
import io.duckula.bench.console.StatusTime;
import io.duckula.bench.contender.Peer;
import io.duckula.bench.drain.DrainRate;
import io.duckula.bench.drain.ExactlyOnceRate;
import io.duckula.bench.drain.KafkaRate;
import io.duckula.bench.drain.PostgresRate;
import io.duckula.bench.drain.SparseRate;
import io.duckula.bench.dump.DumpRate;
import io.duckula.bench.harness.Duckula;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.harness.Plan;
import io.duckula.bench.latency.CommittedLatency;
import io.duckula.bench.latency.KafkaLatency;
import io.duckula.bench.latency.ReceiverLatency;
import io.duckula.bench.report.Hardware;
import io.duckula.bench.report.Report;
import io.duckula.bench.scale.DocumentRates;
import io.duckula.bench.scale.FirstLoad;
import io.duckula.bench.scale.Growth;
import io.duckula.bench.scale.IdleCost;
import io.duckula.bench.scale.RepairCost;
import io.duckula.bench.scale.ReplicaRate;
import io.duckula.bench.scale.SearchRates;
import io.duckula.bench.scale.TransformRate;
import io.duckula.bench.workload.Workload;
import io.duckula.sandbox.MysqlBuild;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The benchmark's command: it runs the chosen measures on servers of its own, and prints the report. */
@Command(
        name = "duckula-bench/run",
        description = "Measures duckula beside its peers. contributing/benchmark.md has the method.",
        sortOptions = false)
public final class Bench implements Callable<Integer> {
    @Option(
            names = "--only",
            split = ",",
            paramLabel = "NAME",
            completionCandidates = Names.class,
            description = "Any of ${COMPLETION-CANDIDATES}; or a family, which is the start of names up to a hyphen."
                    + " Default: all.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--without",
            split = ",",
            paramLabel = "PEER",
            description = "Leaves out any of ${COMPLETION-CANDIDATES}.")
    private List<Peer> without = new ArrayList<>();

    @Option(names = "--scale", description = "The share of each workload's full size, such as 0.1. Default: 1.")
    private double scale = 1;

    @Option(names = "--runs", description = "Timed runs of each contender. Default: 3.")
    private int runs = 3;

    @Option(names = "--jfr", paramLabel = "DIR", description = "Saves a flight recording of each run of duckula here.")
    private @Nullable Path recordings;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where to write report.md and benchmark.svg. Default: ${DEFAULT-VALUE}.")
    private Path out = Path.of("duckula-bench/target/report");

    @Option(names = "--distribution", paramLabel = "DIR", description = "What to measure. Default: ${DEFAULT-VALUE}.")
    private Path distribution = Path.of("duckula-install/target/duckula");

    @Option(names = "--help", usageHelp = true, description = "Shows this help.")
    @SuppressWarnings("UnusedVariable") // Read by picocli.
    private boolean help;

    /** Every measure, in the order in which they run. */
    private static List<Measure> measures() {
        List<Measure> all = new ArrayList<>();
        for (Workload workload : Workload.values()) {
            // Neighbours, because they share a backlog.
            all.add(new DrainRate(workload));
            all.add(new KafkaRate(workload));
            all.add(new ExactlyOnceRate(workload));
        }
        all.add(new SparseRate(Workload.A));
        all.add(new SparseRate(Workload.B));
        all.add(new PostgresRate(Workload.A));
        all.add(new PostgresRate(Workload.B));
        all.add(new ReceiverLatency());
        all.add(new KafkaLatency());
        all.add(new CommittedLatency());
        all.add(new DumpRate(DumpRate.Target.KAFKA));
        all.add(new DumpRate(DumpRate.Target.ELASTICSEARCH));
        for (BulkLoad.Target target : BulkLoad.Target.values()) {
            all.add(new BulkLoad(target));
        }
        all.add(new ReplicaRate(Workload.A));
        all.add(new ReplicaRate(Workload.B));
        all.add(new StatusTime());
        all.add(new OverviewTime());
        all.add(new Growth());
        all.add(new SearchRates());
        all.add(new IdleCost());
        all.add(new FirstLoad());
        all.add(new RepairCost());
        all.add(new TransformRate());
        all.add(new DocumentRates());
        return all;
    }

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    private CommandSpec spec;

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Bench());
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Measure> chosen = chosen();
        Plan plan = plan();
        Report report = new Report(preamble());
        try (Lab lab = new Lab(plan)) {
            for (Measure measure : chosen) {
                take(measure, lab, report);
                report.write(out);
            }
        }
        System.out.print(report.markdown());
        return report.hasFailures() ? 1 : 0;
    }

    /** A failure costs only its own measure, since the others may have taken minutes. */
    private static void take(Measure measure, Lab lab, Report report) throws InterruptedException {
        long began = System.nanoTime();
        lab.progress(measure.name() + " begins");
        try {
            measure.run(lab, report);
        } catch (InterruptedException e) {
            throw e;
        } catch (Exception e) {
            lab.progress(measure.name() + " failed: " + e + (e.getCause() == null ? "" : ", from " + e.getCause()));
            report.failed(measure.name(), String.valueOf(e.getMessage()));
        }
        lab.progress(measure.name() + " took "
                + Duration.ofNanos(System.nanoTime() - began).toSeconds() + " s");
    }

    private List<Measure> chosen() {
        List<Measure> all = measures();
        for (String name : only) {
            require(
                    all.stream().anyMatch(measure -> answersTo(measure, name)),
                    "There is no measure '" + name + "'. Choose from " + String.join(", ", new Names()) + ".");
        }
        return all.stream()
                .filter(measure -> only.isEmpty() || only.stream().anyMatch(name -> answersTo(measure, name)))
                .toList();
    }

    private static boolean answersTo(Measure measure, String name) {
        return (measure.name() + "-").startsWith(name + "-");
    }

    private Plan plan() throws IOException {
        require(runs >= 1 && scale > 0 && Double.isFinite(scale), "--runs and --scale must be above 0.");
        require(
                Files.isExecutable(distribution.resolve("bin/duckula")),
                distribution + " has no bin/duckula. Build it with `mvn -Dquick -DskipTests package`.");
        Path folder = recordings == null ? null : recordings.toAbsolutePath();
        if (folder != null) {
            require(
                    folder.toString().matches("[^\\s,]+"),
                    "The JVM cannot record into " + folder + ". Give --jfr a path without spaces and commas.");
            Files.createDirectories(folder);
        }
        Set<String> leftOut = without.stream().map(Peer::toString).collect(Collectors.toSet());
        return new Plan(distribution.toAbsolutePath(), scale, runs, leftOut, folder);
    }

    private String preamble() throws IOException {
        String options = System.getenv().getOrDefault(Duckula.JAVA_OPTIONS, "");
        return "Measured on %s and MySQL %s. The peers are %s. Runs of each contender: %s. Scale: %s.%s%s"
                .formatted(
                        Hardware.describe(),
                        MysqlBuild.MYSQL_8_4.version(),
                        Peer.versions(),
                        runs,
                        scale,
                        options.isBlank() ? "" : " duckula ran with `" + options + "`.",
                        recordings == null ? "" : " duckula was being recorded, which slows it.");
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new ParameterException(spec.commandLine(), otherwise);
        }
    }

    /** The names of the measures, for the help. */
    static final class Names implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return measures().stream().map(Measure::name).iterator();
        }
    }
}
