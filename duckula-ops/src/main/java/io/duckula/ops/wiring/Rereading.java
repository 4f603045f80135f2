package io.duckula.ops.wiring;

import io.duckula.common.job.Destination;
import io.duckula.common.job.LockedJob;
import io.duckula.common.job.StoredJob;
import io.duckula.common.mysql.read.SourceReader;
import io.duckula.common.pipeline.Rereader;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.reread.CurrentRows;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.ops.code.OperationCodes;
import io.duckula.ops.delivery.Delivery;
import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.TargetKind;
import java.util.List;

/** Gives a job's route its look-ups of changes that are stale or hold only a key. */
public final class Rereading {
    private final Delivery delivery;
    private final TargetKind target;
    private final JobSources sources;
    private final ZooKeeperSession session;

    Rereading(Delivery delivery, Plugins plugins, JobSources sources, ZooKeeperSession session) {
        this.delivery = delivery;
        this.target = delivery.targetKind(plugins);
        this.sources = sources;
        this.session = session;
    }

    boolean isKeyed() {
        return target != TargetKind.LOG;
    }

    /** For a consumer, whose changes come in order. Without an instance, they go on to a log as they are. */
    Destination inOrder(Destination destination) {
        return delivery.instance() == null && !isKeyed()
                ? destination
                : context -> destination.open(context).rereading(rereader());
    }

    /**
     * For changes that come again, out of turn. A target without versions cannot tell the replay's rows from the owner's
     * later ones, so the owner is locked out meanwhile.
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
            return new StoredJob(
                            session,
                            delivery.owner().kind().label(),
                            delivery.owner().id())
                    .lock(command);
        } catch (InvalidInputException running) {
            throw new InvalidInputException(
                    OperationCodes.DUMP_BLOCKED,
                    "The target " + delivery.middleware().key() + " has no versions, so a replay needs it to itself. "
                            + running.problem(),
                    running.cure(),
                    running);
        }
    }

    private Rereader rereader() {
        InstanceSpec instance = delivery.instance();
        if (instance != null) {
            return new CurrentRows(new SourceReader(sources.reads(instance)), isKeyed());
        }
        return stale -> {
            throw new FatalException(
                    Code.NEEDS_INSTANCE,
                    "A change of " + stale.get(0).table().qualifiedName() + " holds only a key or may be stale, and "
                            + delivery.owner() + " has no instance to read its row from.",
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
