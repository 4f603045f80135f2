package io.duckula.ops.launch;

import io.duckula.common.spec.SpecKey;
import java.util.List;

/** What one launched process does. A server runs at most one process for each work. */
public record Work(SpecKey job, Action action) {
    /** The command that the process runs. */
    public enum Action {
        RUN,
        /** Only for a dump. */
        VERIFY
    }

    public static Work run(SpecKey job) {
        return new Work(job, Action.RUN);
    }

    /** The arguments of {@code bin/duckula}. */
    public List<String> arguments() {
        return action == Action.RUN ? List.of("run", job.kind().label(), job.id()) : List.of("verify", job.id());
    }

    /** The first part of the names of its files and containers; the job's id is the second. */
    public String label() {
        return action == Action.RUN ? job.kind().label() : "verify";
    }
}
