package io.duckula.scheduler.launch;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What one launched process does. A server runs at most one process for each workload. */
public record Workload(SpecKey job, Action action) {
    /** The command that the process runs. */
    public enum Action {
        RUN,
        /** Only for a dump. */
        VERIFY
    }

    public static Workload run(SpecKey job) {
        return new Workload(job, Action.RUN);
    }

    /** The arguments of {@code bin/duckula}. */
    public List<String> arguments() {
        return action == Action.RUN ? List.of("run", job.kind().label(), job.id()) : List.of("verify", job.id());
    }

    /** The first part of the names of its files and containers; the job's id is the second. */
    public String label() {
        return action == Action.RUN ? job.kind().label() : "verify";
    }

    /** A unique name without spaces, such as {@code task.users}. */
    public String name() {
        return label() + "." + job.id();
    }

    /** Parses a {@link #name}; empty for any other text. */
    public static Optional<Workload> named(String name) {
        int dot = name.indexOf('.');
        return dot < 0 ? Optional.empty() : labelled(name.substring(0, dot), name.substring(dot + 1));
    }

    /** Returns the workload with this {@link #label} and id; empty if the label is unknown or the id is invalid. */
    public static Optional<Workload> labelled(String label, String id) {
        try {
            return Stream.concat(
                            Stream.of(Kind.values()).filter(Kind::isJob).map(kind -> run(new SpecKey(kind, id))),
                            Stream.of(new Workload(new SpecKey(Kind.DUMP, id), Action.VERIFY)))
                    .filter(workload -> workload.label().equals(label))
                    .findFirst();
        } catch (InvalidInputException notAnId) {
            return Optional.empty();
        }
    }
}
