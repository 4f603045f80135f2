package io.duckula.bench;

import static java.util.Objects.requireNonNull;

import io.duckula.sandbox.MysqlBuild;
import io.duckula.sandbox.MysqlServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Writes each workload to a fresh MySQL 8.4, lets every contender drain it, and prints a table of medians. */
@Command(name = "duckula-bench/run", showDefaultValues = true, sortOptions = false)
public final class Bench implements Callable<Integer> {
    @Option(names = "--workloads", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
    private List<Workload> workloads = List.of(Workload.values());

    @Option(names = "--scale", description = "The share of each workload's full size, such as 0.1.")
    private double scale = 1;

    @Option(names = "--runs", description = "Timed runs of each contender.")
    private int runs = 3;

    @Option(
            names = "--dump",
            paramLabel = "TARGET",
            description = "Measures a dump of 5 million rows instead, into ${COMPLETION-CANDIDATES}.")
    private DumpBench.@Nullable Target dump;

    @Option(names = "--overview", description = "Measures the console's overview of 500 jobs instead.")
    private boolean overview;

    @Option(names = "--help", usageHelp = true, description = "Shows this help.")
    @SuppressWarnings("UnusedVariable") // Read by picocli.
    private boolean help;

    private final Contender baseline = Contender.stockConnector();
    private final List<Contender> contenders;

    private final Path distribution;

    private Bench(Path distribution) {
        this.distribution = distribution;
        contenders = List.of(Contender.tail(distribution), baseline, Contender.wireLimit());
    }

    public static void main(String[] arguments) {
        Path distribution = Path.of("duckula-install/target/duckula");
        System.exit(new CommandLine(new Bench(distribution))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println("The benchmark failed. " + failure.getMessage());
                    return 1;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, SQLException, InterruptedException {
        if (runs < 1 || !(scale > 0)) {
            throw new ParameterException(new CommandLine(this), "--runs and --scale must be above 0.");
        }
        if (overview) {
            new OverviewBench().run(distribution);
            return 0;
        }
        try (MysqlServer mysql = MysqlServer.builder(MysqlBuild.MYSQL_8_4)
                .option("--innodb-buffer-pool-size=512M")
                .option("--innodb-redo-log-capacity=512M")
                .option("--innodb-flush-log-at-trx-commit=0")
                // Not every contender would use TLS, and all must read the same bytes.
                .option("--tls-version=")
                .start()) {
            System.out.printf(
                    "MySQL %s, Java %s, %s cores, 256 MB heaps, medians of %s runs%n",
                    mysql.build().version(),
                    Runtime.version(),
                    Runtime.getRuntime().availableProcessors(),
                    runs);
            if (dump != null) {
                new DumpBench(distribution, mysql).run(dump, scale, runs);
                return 0;
            }
            for (Workload workload : workloads) {
                System.err.println("Writing workload " + workload);
                Backlog backlog = workload.write(mysql, scale);
                print(workload, backlog, race(backlog, mysql));
            }
        }
        return 0;
    }

    /** The contenders take turns, so that a slow spell of the machine falls on all of them. */
    private Map<Contender, List<Measurement>> race(Backlog backlog, MysqlServer mysql)
            throws IOException, SQLException, InterruptedException {
        for (Contender contender : contenders) {
            if (contender.printsRows()) {
                System.err.println("Checking the output of " + contender.name());
                Replay.check(contender, backlog, mysql);
            }
        }
        Map<Contender, List<Measurement>> results = new LinkedHashMap<>();
        for (int run = 1; run <= runs; run++) {
            for (Contender contender : contenders) {
                Measurement measured = Measurement.take(contender, backlog);
                System.err.printf(
                        Locale.ROOT, "Run %d, %s: %,.0f rows/s%n", run, contender.name(), measured.rowsPerSecond());
                results.computeIfAbsent(contender, unused -> new ArrayList<>()).add(measured);
            }
        }
        return results;
    }

    private void print(Workload workload, Backlog backlog, Map<Contender, List<Measurement>> results) {
        System.out.printf(
                Locale.ROOT, "%nWorkload %s: %,d changes, %s%n%n", workload, backlog.changes(), workload.description());
        System.out.println(
                "| Reader                    |     rows/s |  ratio | CPU s per million rows |  ratio | s from launch |");
        System.out.println(
                "|---------------------------|-----------:|-------:|-----------------------:|-------:|--------------:|");
        Measurement base = Measurement.median(requireNonNull(results.get(baseline)));
        results.forEach((contender, measurements) -> {
            Measurement median = Measurement.median(measurements);
            System.out.printf(
                    Locale.ROOT,
                    "| %-25s | %,10.0f | %6.2f | %22.2f | %6.2f | %13.2f |%n",
                    contender.name(),
                    median.rowsPerSecond(),
                    median.rowsPerSecond() / base.rowsPerSecond(),
                    median.cpuSecondsPerMillionRows(),
                    median.cpuSecondsPerMillionRows() / base.cpuSecondsPerMillionRows(),
                    median.secondsFromLaunch());
        });
    }
}
