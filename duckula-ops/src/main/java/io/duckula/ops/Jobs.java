package io.duckula.ops;

import io.duckula.common.job.JobStatus;
import io.duckula.common.job.StoredJob;
import io.duckula.common.letter.DeadLetters;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds jobs, and what they keep in ZooKeeper. */
public final class Jobs {
    private final ZooKeeperSession session;
    private final SpecStore specs;

    public Jobs(ZooKeeperSession session, SpecStore specs) {
        this.session = session;
        this.specs = specs;
    }

    /**
     * One job's status, warnings, state and lock.
     *
     * @throws InvalidInputException if there is no such job
     */
    public StoredJob get(SpecKey key) {
        requireExisting(specs, key);
        return stored(key);
    }

    /**
     * One job's dead letters.
     *
     * @throws InvalidInputException if there is no such job
     */
    public DeadLetters deadLetters(SpecKey key) {
        requireExisting(specs, key);
        return new DeadLetters(session, key.kind().label(), key.id());
    }

    /** The status of every job that has a spec, sorted by kind and id. */
    public List<JobStatus> status() {
        return jobKinds()
                .flatMap(kind -> specs.keys(kind).stream())
                .map(this::status)
                .toList();
    }

    /**
     * Checks a key that a user gave.
     *
     * @throws InvalidInputException if there is no such job
     */
    public static void requireExisting(SpecStore specs, SpecKey key) {
        if (!key.kind().isJob()) {
            throw new InvalidInputException(
                    key + " is not a job.",
                    "The kinds of job are: " + jobKinds().map(Kind::label).collect(Collectors.joining(", ")) + ".");
        }
        specs.document(key);
    }

    /** One job's damaged node must not hide the other jobs. */
    private JobStatus status(SpecKey key) {
        try {
            return stored(key).status();
        } catch (FatalException unreadable) {
            return JobStatus.unknown(key.kind().label(), key.id(), unreadable);
        }
    }

    private StoredJob stored(SpecKey key) {
        return new StoredJob(session, key.kind().label(), key.id());
    }

    private static Stream<Kind> jobKinds() {
        return Stream.of(Kind.values()).filter(Kind::isJob);
    }
}
