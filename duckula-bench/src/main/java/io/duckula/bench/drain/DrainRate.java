package io.duckula.bench.drain;

import io.duckula.bench.contender.Contender;
import io.duckula.bench.contender.Limits;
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

/** How fast {@code duckula tail} and the peers turn a backlog into messages. */
public record DrainRate(Workload workload) implements Measure {

    private static final double CPU_TARGET = 0.25;

    @Override
    public String name() {
        return "drain-" + workload.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, SQLException, InterruptedException {
        List<Contender> contenders = new ArrayList<>(List.of(Ours.TAIL_JSON, Ours.TAIL_PROTOBUF3));
        contenders.addAll(Peer.in(lab.plan()));
        contenders.add(Limits.WIRE);
        Course course = Course.of(lab, workload, false);
        Race race = new Race(name(), course, Race.Finish.FILE);
        for (int run = 0; run < lab.plan().runs(); run++) {
            race.round(contenders);
        }
        String title = "Backlog " + workload;
        race.tabulate(report, title, course.description() + ", to standard output.");
        race.plot(report, title + ": " + workload.description());
        judge(race, Ours.TAIL_JSON, title + " to JSON", report);
        judge(race, Ours.TAIL_PROTOBUF3, title + " to protobuf3", report);
    }

    private void judge(Race race, Contender ours, String measure, Report report) {
        race.fastestPeer()
                .ifPresent(peer -> report.judge(
                        new Targets(race, ours, peer).rateAtLeast(workload == Workload.A ? 6 : 5, measure)));
        race.leanestPeer()
                .ifPresent(peer ->
                        report.judge(new Targets(race, ours, peer).cpuAtMost(CPU_TARGET, measure + ", CPU per row")));
    }
}
