package io.duckula.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** One seed: a new database and deployment, taken through every phase under writes and faults. */
final class Trial {
    private final Servers servers;
    private final Plan plan;
    private final Tally tally;
    private final Random random;
    private final String name;

    private final Path folder;
    private final Journal journal;
    private final Workload workload;

    Trial(Servers servers, Plan plan, Tally tally) throws IOException {

        this.servers = servers;
        this.plan = plan;
        this.tally = tally;
        random = new Random(plan.seed());
        name = "seed" + plan.seed() + "x";
        folder = Files.createTempDirectory(
                Files.createDirectories(Path.of("target", "faults").toAbsolutePath()), "seed-" + plan.seed() + "-");
        journal = new Journal(plan.seed(), folder);
        workload = new Workload(servers.source, name, plan.seed(), tally);
    }

    /** Returns the report of a failure, if there was one. */
    Optional<String> run() throws IOException {
        try (Deployment deployment = new Deployment(servers, name, folder)) {
            passPhases(deployment);
            journal.note("passed");
            tally.add("seeds passed", 1);
            return Optional.empty();
        } catch (AssertionError | RuntimeException failure) {
            journal.note("FAILED: " + failure);
            tally.add("seeds failed", 1);
            return Optional.of("Seed %d failed. Its logs are in %s.%n%s".formatted(plan.seed(), folder, journal));
        } finally {
            workload.stop();
        }
    }

    private void passPhases(Deployment deployment) throws IOException {
        Operator operator = new Operator(deployment, journal, tally);
        Injector injector = new Injector(servers, deployment, operator, workload, journal, tally);
        Judge judge = new Judge(deployment, operator, journal, tally);
        workload.createTables();
        deployment.apply();
        operator.startConsole();
        workload.slowDownBy(plan.slowdown());
        workload.start();
        Stream.of(Job.values()).filter(job -> !Job.DUMPS.contains(job)).forEach(operator::start);
        injector.strikeFirstLoads(random);
        operator.awaitRecovery();
        Job.DUMPS.forEach(operator::start);
        operator.awaitRecovery();
        for (Phase phase : Phase.values()) {
            if (phase == Phase.REINDEX) {
                // A reindex would heal what went wrong before it.
                compare(judge, deployment);
                workload.start();
            }
            journal.note("phase " + phase);
            workload.enter(phase);
            passPhase(phase, operator, injector);
            if (phase == Phase.DUMP) {
                deployment.hurryDumps();
                operator.awaitDumps();
            }
        }
        compare(judge, deployment);
        // Leaves the next seed's restarts less to recover.
        servers.search().request("DELETE", "/" + name + "_*", "");
    }

    private void passPhase(Phase phase, Operator operator, Injector injector) {
        List<Plan.Burst> bursts = plan.bursts().get(phase);
        for (int i = 0; i < bursts.size(); i++) {
            if (phase == Phase.DUMP && !operator.isDumping()) {
                operator.start(Job.SEARCH_DUMP);
                operator.awaitRecovery();
            } else if (phase == Phase.REINDEX) {
                operator.beginReindex(name + ((plan.seed() + i) % 2 == 0 ? "_direct" : "_relayed"));
            }
            workload.slowDownBy(1);
            injector.inject(bursts.get(i), phase, random);
            workload.slowDownBy(plan.slowdown());

            journal.note("the faults are over");
            operator.awaitRecovery();
            journal.note("recovered");
        }
    }

    private void compare(Judge judge, Deployment deployment) {
        workload.stop();
        judge.requireEqual(new Comparison(servers, name, deployment.cachedIds()));
    }
}
