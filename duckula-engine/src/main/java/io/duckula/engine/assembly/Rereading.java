package io.duckula.engine.assembly;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.Destination;
import io.duckula.common.pipeline.Rereader;
import io.duckula.common.pipeline.Route;
import io.duckula.common.reread.CurrentRowReader;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.dump.document.DocumentCollector;
import io.duckula.dump.document.DocumentReader;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.receiver.TargetKind;

/** Adds a reader to a job's route that replaces stale or key-only changes by the source's current rows. */
record Rereading(ResolvedJob job) {
    /**
     * A consumer without an instance, and an offline job, pass such changes on to a log as they are, marked for its readers to
     * look up.
     */
    Destination around(Destination destination) {
        Destination rereading = withLookups(destination);
        if (job.embeds().isEmpty() || job.key().kind() == Kind.DUMP) {
            return rereading;
        }
        return context -> {
            Route route = rereading.open(context);

            return route.rereading(new DocumentCollector(
                    requireNonNull(route.rereader()),
                    (DocumentReader) job.documents().reader(job.instance()),
                    new CollectedJob(job, context)));
        };
    }

    private Destination withLookups(Destination destination) {
        boolean rereads = switch (job.key().kind()) {
            case CONSUMER -> job.config().instance() != null || isKeyed();
            case OFFLINE -> isKeyed();
            default -> false;
        };
        if (job.key().kind() == Kind.TASK) {
            return context -> destination.open(context).rereading(new WholeRows(job));
        }
        return rereads ? context -> destination.open(context).rereading(rereader(context)) : destination;
    }

    private boolean isKeyed() {
        return job.config().targetKind(job.engine().plugins()) != TargetKind.LOG;
    }

    private Rereader rereader(PluginContext context) {
        InstanceSpec instance = job.config().instance();
        if (instance != null) {
            boolean consumes = job.key().kind() == Kind.CONSUMER;
            Rereader rows = new CurrentRowReader(job.documents().reader(instance), isKeyed(), consumes);
            return consumes ? new UpstreamFilters(rows, job, context) : rows;
        }
        return stale -> {
            throw new FatalException(
                    Code.NEEDS_INSTANCE,
                    "A change of " + stale.get(0).table().qualifiedName() + " holds only a key or may be stale, and "
                            + job.key() + " has no instance to read its row from.",
                    "Give the consumer the field instance.");
        };
    }
}
