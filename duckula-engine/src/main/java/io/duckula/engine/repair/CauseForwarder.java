package io.duckula.engine.repair;

import static java.util.Objects.requireNonNull;

import io.duckula.common.job.StoredJob;
import io.duckula.common.request.Cause;
import io.duckula.common.request.Request;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.SyncPolicy;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.dump.repair.CauseQueue;
import io.duckula.dump.repair.Feed;
import io.duckula.dump.repair.Inventory;
import io.duckula.dump.repair.MergedWriter;
import io.duckula.dump.repair.RequestRun;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Passes the causes that a task meets on to the consumers of its topics, which cannot be scanned or corrected themselves. */
final class CauseForwarder {

    private CauseForwarder() {}

    /** The task's request, which remembers what the consumers are to do. */
    static Request requestFor(Cause cause, Instant now) {
        Request repair = CauseQueue.repairOf(cause, now);
        Request.Scope scope = new Request.Scope(
                cause.tables(),
                "",
                "",
                Map.of(Request.FORWARDED_ACTION, repair.action().name()),
                0);
        return new Request(
                repair.id(),
                Request.Action.FORWARD,
                repair.cause(),
                repair.reason(),
                true,
                scope,
                repair.createdAt(),
                null,
                null);
    }

    /** The task's request for DDL that has changed a table's shape. */
    static Request requestFor(TableEdit edit, Instant now) {
        Map<String, String> items = new TreeMap<>(SchemaHints.of(edit));
        items.put(Request.FORWARDED_ACTION, Request.Action.ALTER.name());
        return Request.automatic(
                        Request.Action.FORWARD,
                        Cause.SCHEMA,
                        "The definition of " + edit.name() + " has changed.",
                        List.of(edit.name()),
                        now)
                .withItems(items);
    }

    /** A consumer repairs once it has reached the end that its topic has when it finds the request, so that must lie after the cause. */
    static void forward(ResolvedJob task, RequestRun run) {
        JobRows rows = new JobRows(task, null);
        try (MergedWriter writer =
                new MergedWriter(run, new Feed(rows::reader, reader -> List.of(), ScanLimits.DEFAULT, null, null))) {
            writer.catchUp();
        }
        if (!run.commit()) {
            return;
        }
        task.consumers().forEach(consumer -> tell(new JobRows(consumer, task), run));
    }

    static boolean hasSchemaFollowers(ResolvedJob task) {
        return task.consumers().anyMatch(SchemaFollower::isWantedBy);
    }

    private static void tell(JobRows rows, RequestRun run) {
        Request request = run.request();
        ResolvedJob consumer = rows.job();
        if (request.cause().equals(Cause.FILTER_QUERY)
                && Stream.of(consumer, requireNonNull(rows.task()))
                        .flatMap(ResolvedJob::queries)
                        .findAny()
                        .isEmpty()) {
            // The cause is that of another consumer's filter.
            return;
        }
        Request.Action action = Request.Action.valueOf(
                request.scope().items().getOrDefault(Request.FORWARDED_ACTION, Request.Action.REPAIR.name()));
        List<TableName> tables = request.scope().tables().stream()
                .filter(table -> rows.ruleOf(table) != null)
                .toList();
        StoredJob stored = consumer.engine().job(consumer.key());
        List<TableName> roots = action == Request.Action.ALTER
                        || consumer.embeds().isEmpty()
                ? List.of()
                : consumer.documents().rootsOf(request.scope().tables(), new Inventory(stored.readOnlyStore()).all());
        if (!roots.isEmpty()) {
            stored.requests()
                    .add(CauseQueue.repairOf(
                            DocumentCauses.forRoots(request.cause(), request.reason(), roots), run.now()));
        }
        boolean keeps = consumer.config().sync().onDrift() == SyncPolicy.OnDrift.KEEP && action == Request.Action.PRUNE;
        if (keeps || (tables.isEmpty() && !request.scope().tables().isEmpty())) {
            return;
        }
        if (action == Request.Action.ALTER) {
            if (SchemaFollower.isWantedBy(consumer) && !JobRows.of(consumer).isEmpty()) {
                stored.requests()
                        .add(Request.automatic(action, request.cause(), request.reason(), tables, run.now())
                                .withItems(request.scope().items()));
            }
            return;
        }
        if (consumer.writesToLog() || JobRows.of(consumer).isEmpty()) {
            stored.warn(request.cause(), request.reason(), "Correct the target by hand, and clear this warning.");
        } else {
            stored.requests().add(Request.automatic(action, request.cause(), request.reason(), tables, run.now()));
        }
        run.note(consumer.key() + " was told.");
    }
}
