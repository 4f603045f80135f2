package io.duckula.engine.assembly;

import io.duckula.common.job.Destination;
import io.duckula.common.job.LockedJob;
import io.duckula.common.pipeline.Rereader;
import io.duckula.common.reread.CurrentRowReader;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.JobConfig;
import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.TargetKind;
import java.util.List;

/** Adds a reader to a job's route that replaces stale or key-only changes by the source's current rows. */
public final class Rereading {
    private final EngineContext engine;
    private final JobConfig config;
    private final TargetKind target;

    Rereading(JobConfig config, EngineContext engine) {
        this.engine = engine;
        this.config = config;
        this.target = config.targetKind(engine.plugins());
    }

    boolean isKeyed() {
        return target != TargetKind.LOG;
    }

    /** For a consumer, whose changes come in order. Without an instance, they go on to a log as they are. */
    Destination inOrder(Destination destination) {
        return config.instance() == null && !isKeyed()
                ? destination
                : context -> destination.open(context).rereading(rereader());
    }

    /**
     * For changes that are replayed out of order. A target without versions cannot tell them from the owning job's later
     * changes, so that job is locked out meanwhile.
     *
     * @param command names the replay to whoever finds that lock taken
     */
    public Destination outOfTurn(Destination destination, String command) {
        if (target != TargetKind.KEYED) {
            return inOrder(destination);
        }
        return context -> {
            LockedJob owner = lockOwner(command);
            try {
                return destination.open(context).rereading(new Locked(rereader(), owner));
            } catch (RuntimeException e) {
                owner.close();
                throw e;
            }
        };
    }

    private LockedJob lockOwner(String command) {
        try {
            return engine.job(config.owner()).lock(command);
        } catch (InvalidInputException running) {
            throw new InvalidInputException(
                    OperationCodes.DUMP_BLOCKED,
                    "The target " + config.middleware().key() + " has no versions, so a replay needs it to itself. "
                            + running.problem(),
                    running.cure(),
                    running);
        }
    }

    private Rereader rereader() {
        InstanceSpec instance = config.instance();
        if (instance != null) {
            return new CurrentRowReader(engine.source(instance).reader(), isKeyed());
        }
        return stale -> {
            throw new FatalException(
                    Code.NEEDS_INSTANCE,
                    "A change of " + stale.get(0).table().qualifiedName() + " holds only a key or may be stale, and "
                            + config.owner() + " has no instance to read its row from.",
                    "Give the consumer the member instance.");
        };
    }

    private record Locked(Rereader rereader, LockedJob owner) implements Rereader {
        @Override
        public List<Fresh> reread(List<Change> stale) {
            return rereader.reread(stale);
        }

        @Override
        public void close() {
            try (owner) {
                rereader.close();
            }
        }
    }
}
