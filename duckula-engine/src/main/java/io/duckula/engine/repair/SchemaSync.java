package io.duckula.engine.repair;

import static java.util.Objects.requireNonNullElse;

import io.duckula.common.job.JobContext;
import io.duckula.common.pipeline.MergePiece;
import io.duckula.common.request.Cause;
import io.duckula.common.request.Request;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.MissingTableException;
import io.duckula.common.source.read.SnapshotReader;
import io.duckula.common.source.read.TableSelection;
import io.duckula.dump.repair.RequestRun;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the target the source's present schema before a request reads rows, which come in that shape. Safe from any thread. */
final class SchemaSync {
    /** The stream waits while one group is updated. */
    private static final int TABLES_PER_TURN = 50;

    /** Names the note with the source's version at the last time that this has changed the target. */
    private static final String ALTERED_AT = "schema.alteredAt";

    /** Starts the name of a note with the hints about a task's tables that the source no longer has. */
    private static final String VANISHED = "schema.vanished:";

    /** A job's notes are limited in size, and the hints about dropped tables are never used up. */
    private static final int MOST_HINTS_KEPT = 300;

    private final ResolvedJob job;
    private final JobContext context;
    private final SchemaFollower follower;
    private final Map<TableName, String> shapes = new ConcurrentHashMap<>();

    SchemaSync(ResolvedJob job, JobContext context, SchemaFollower follower) {
        this.job = job;
        this.context = context;
        this.follower = follower;
    }

    /** {@code select} lists the request's tables. */
    void run(JobRows rows, RequestRun run, Function<SnapshotReader, List<TableSelection>> select) {
        try (SnapshotReader reader = rows.reader()) {
            run.onStop(reader::close);
            run.merge(MergePiece.barrier(reader.version()));
            List<TableSelection> tables = select.apply(reader);
            Predicate<TableName> hasVanished = name -> vanished(rows, reader, name) != null;
            String note = requireNonNullElse(context.recall(noteOf(rows)), "");
            SchemaHints kept = SchemaHints.parse(note).about(hasVanished);
            for (int from = 0; from < tables.size(); ) {
                List<TableSelection> some = tables.subList(from, Math.min(tables.size(), from + TABLES_PER_TURN));
                long low = reader.version();
                List<TableEdit> edits = editsOf(rows, reader, some, kept);
                long high = reader.version();
                from += run.merge(
                                MergePiece.ofAction(low, high, overtaken -> edits.forEach(edit -> update(edit, high))))
                        ? some.size()
                        : 0;
            }
            // A vanished table may have been renamed, and a later request then applies its hints under the new name.
            // This request's hints come first, so that the limit drops those of earlier ones.
            String toKeep = SchemaHints.in(Stream.of(run.request()))
                    .about(hasVanished)
                    .plus(kept)
                    .first(MOST_HINTS_KEPT)
                    .text();
            if (!toKeep.equals(note)) {
                context.remember(noteOf(rows), toKeep);
            }
        }
    }

    private static String noteOf(JobRows rows) {
        return VANISHED
                + Optional.ofNullable(rows.task())
                        .map(task -> task.key().toString())
                        .orElse("");
    }

    private List<TableEdit> editsOf(
            JobRows rows, SnapshotReader reader, List<TableSelection> selected, SchemaHints kept) {
        List<Table> tables = selected.stream()
                .flatMap(table -> describe(reader, table).stream())
                .toList();
        for (Transforms stage : rows.path()) {
            tables = stage.filtered(tables, context);
        }
        SchemaHints hints = SchemaHints.in(requestsOnTheirWay(rows)).plus(kept);
        return tables.stream()
                .map(table -> hints.editOf(table, name -> vanished(rows, reader, name)))
                .toList();
    }

    /** The task's come first, since it ends a request only after it has passed that on. */
    private Stream<Request> requestsOnTheirWay(JobRows rows) {
        List<Request> open = new ArrayList<>();
        Optional.ofNullable(rows.task())
                .ifPresent(task ->
                        open.addAll(job.engine().job(task.key()).requests().open()));
        open.addAll(context.requests().open());
        return open.stream();
    }

    private static Optional<Table> describe(SnapshotReader reader, TableSelection table) {
        try {
            return Optional.of(reader.describe(table.request()));
        } catch (MissingTableException gone) {
            return Optional.empty();
        }
    }

    private static @Nullable Table vanished(JobRows rows, SnapshotReader reader, TableName name) {
        Rule rule = rows.ruleOf(name);
        return rule == null
                        || describe(reader, TableSelection.whole(name, rule)).isPresent()
                ? null
                : Table.builder(name.database(), name.table()).rule(rule).build();
    }

    private void update(TableEdit edit, long version) {
        follower.update(edit, () -> context.remember(ALTERED_AT, Long.toString(version)));
        shapes.put(edit.name(), shapeOf(edit.table()));
    }

    private static String shapeOf(Table table) {
        return InventoryKeeper.digest(Stream.concat(
                table.key().stream(),
                table.columns().stream().map(column -> column.name() + " " + column.declaredType())));
    }

    /**
     * Whether a change of the schema may be why the target refuses a row. A row that is read may have a later shape than its request has
     * given the target. One of the stream may be older than the target's shape, or follow DDL that is still on its way to a consumer.
     */
    boolean explains(Change change, boolean outdated) {
        TableName name = TableName.of(change.table());
        if (change.operation() == Operation.READ) {
            return shapes.containsKey(name) && !shapeOf(change.table()).equals(shapes.get(name));
        }
        return outdated
                || (change.version() != Change.NO_VERSION
                        && change.version() <= Long.parseLong(requireNonNullElse(context.recall(ALTERED_AT), "0")))
                || JobRows.of(job).stream()
                        .filter(rows -> rows.task() != null)
                        .flatMap(this::requestsOnTheirWay)
                        .anyMatch(request -> request.cause().equals(Cause.SCHEMA)
                                && !request.scope().items().isEmpty()
                                && request.scope().includes(name));
    }
}
