package io.duckula.scheduler.launch;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What one launched process does. A server runs at most one process for each work. */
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

    /** One word that tells it from every other work, such as {@code task.users}. */
    public String name() {
        return label() + "." + job.id();
    }

    /** The work of a {@link #name}; empty for any other text. */
    public static Optional<Workload> named(String name) {
        int dot = name.indexOf('.');
        return dot < 0 ? Optional.empty() : labelled(name.substring(0, dot), name.substring(dot + 1));
    }

    /** The work with this {@link #label} and id; empty if these are none of this duckula's. */
    public static Optional<Workload> labelled(String label, String id) {
        try {
            return Stream.concat(
                            Stream.of(Kind.values()).filter(Kind::isJob).map(kind -> run(new SpecKey(kind, id))),
                            Stream.of(new Workload(new SpecKey(Kind.DUMP, id), Action.VERIFY)))
                    .filter(work -> work.label().equals(label))
                    .findFirst();
        } catch (InvalidInputException notAnId) {
            return Optional.empty();
        }
    }
}
