package io.duckula.bench.drain;

import io.duckula.bench.contender.Limits;
import io.duckula.bench.contender.Ours;
import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Report;
import io.duckula.bench.workload.Workload;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** How fast a task passes over a backlog of which it captures one row in a hundred. */
public record SparseRate(Workload workload) implements Measure {
    private static final double TARGET = 0.6;

    @Override
    public String name() {
        return "sparse-" + workload.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, SQLException, InterruptedException {
        Course course = Course.of(lab, workload, true);
        Race race = new Race(name(), course, Race.Finish.FILE);
        for (int run = 0; run < lab.plan().runs(); run++) {
            race.round(List.of(Ours.TASK, Limits.WIRE));
        }
        String title = "Backlog " + workload + " with 1% captured";
        race.tabulate(
                report,
                title,
                course.description() + ", of which "
                        + Figures.count(course.backlog().captured()) + " are captured. The figures count them all.");
        race.plot(report, title);
        report.judge(new Targets(race, Ours.TASK, Limits.WIRE).rateAtLeast(TARGET, title));
    }
}
