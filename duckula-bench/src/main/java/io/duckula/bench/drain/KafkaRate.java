package io.duckula.bench.drain;

import io.duckula.bench.contender.Contender;
import io.duckula.bench.contender.Ours;
import io.duckula.bench.contender.Peer;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.report.Report;
import io.duckula.bench.workload.Workload;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How fast a task and the peers get a backlog into Kafka, with {@code acks=all}. */
public record KafkaRate(Workload workload) implements Measure {
    private static final double TARGET = 3;

    /** A peer below this share of the best one's rate cannot set the target, and its runs are the longest. */
    private static final double SHARE_TO_RUN_AGAIN = 2.0 / 3;

    @Override
    public String name() {
        return "kafka-" + workload.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, SQLException, InterruptedException {
        Course course = Course.of(lab, workload, false);
        // The first run would otherwise pay for the broker's compiling this kind of traffic.
        lab.progress("Warming the broker up");
        new Race(name() + "-warm-up", course, Race.Finish.KAFKA).round(List.of(Ours.TASK));

        List<Contender> contenders = new ArrayList<>(List.of(Ours.TASK));
        contenders.addAll(Peer.in(lab.plan()));
        Race race = new Race(name(), course, Race.Finish.KAFKA);
        race.round(contenders);
        race.fastestPeer()
                .ifPresent(best -> contenders.removeIf(
                        each -> !each.equals(Ours.TASK) && race.rate(each) < SHARE_TO_RUN_AGAIN * race.rate(best)));
        for (int run = 1; run < lab.plan().runs(); run++) {
            race.round(contenders);
        }
        String title = "Backlog " + workload + " into Kafka";
        race.tabulate(
                report,
                title,
                course.description() + ", into one partition with `acks=all`. The broker's CPU is not counted.");
        race.plot(report, title);
        race.fastestPeer()
                .ifPresent(peer -> report.judge(new Targets(race, Ours.TASK, peer).rateAtLeast(TARGET, title)));
    }
}
