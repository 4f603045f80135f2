package io.duckula.bench.latency;

import io.duckula.bench.contender.Contender;
import io.duckula.bench.contender.Ours;
import io.duckula.bench.contender.Peer;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Report;
import io.duckula.bench.report.Verdict;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** How long after its commit a row is in the hands of a receiver, as a finished message. */
public final class ReceiverLatency implements Measure {
    private static final String TITLE = "Commit to receiver";

    @Override
    public String name() {
        return "latency-receiver";
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, SQLException, InterruptedException {
        List<Contender> peers = Peer.in(lab.plan());
        List<Contender> contenders = new ArrayList<>(List.of(Ours.TASK));
        contenders.addAll(peers);
        Trial trial = new Trial(lab, name(), Trial.End.RECEIVER);
        trial.run(contenders);
        trial.describe(report, TITLE, "the receiver has the serialized message");
        double ours = trial.p99(Ours.TASK);
        peers.stream()
                .min(Comparator.comparingDouble(trial::p99))
                .ifPresent(best -> report.judge(new Verdict(
                        TITLE + ", p99",
                        Figures.of(ours) + " ms",
                        Figures.of(trial.p99(best)) + " (" + best.name() + ")",
                        Figures.times(ours / trial.p99(best)),
                        "at most " + Figures.times(1),
                        ours <= trial.p99(best))));
    }
}
