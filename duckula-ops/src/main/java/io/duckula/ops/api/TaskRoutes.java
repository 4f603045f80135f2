package io.duckula.ops.api;

import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.mysql.schema.TableState;
import io.duckula.common.spec.Kind;
import io.duckula.ops.TaskHistory;
import io.duckula.ops.api.RouteDraft.Group;
import io.duckula.task.history.Place;
import io.duckula.task.history.SchemaVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task's position and schema. */
final class TaskRoutes {
    private TaskRoutes() {}

    /** {@code gtids} is null on a server without them. */
    record Position(String position, @Nullable String gtids, String server) {
        static Position of(Place place) {
            return new Position(
                    place.at().toString(),
                    place.byGtid() ? place.position().passed().toString() : null,
                    place.server());
        }
    }

    record PastPosition(Instant recorded, Position at, String note) {}

    /** {@code current} is null if the task has never run. */
    record Positions(@Nullable Position current, List<PastPosition> history) {}

    record Move(String position) {}

    record TrackedColumn(String name, String type, String charset, boolean nullable) {}

    /** {@code unknownBecause} is null unless the definition is not known. */
    record TrackedTable(
            String database,
            String table,
            List<String> key,
            List<TrackedColumn> columns,
            @Nullable String unknownBecause) {
        static TrackedTable of(TableName name, TableState state) {
            if (state instanceof TableState.Known known) {
                List<TrackedColumn> columns = known.schema().columns().stream()
                        .map(each ->
                                new TrackedColumn(each.name(), each.declaredType(), each.charset(), each.nullable()))
                        .toList();
                List<String> key = known.schema().key().stream()
                        .map(index -> columns.get(index).name())
                        .toList();
                return new TrackedTable(name.database(), name.table(), key, columns, null);
            }
            return new TrackedTable(
                    name.database(), name.table(), List.of(), List.of(), ((TableState.Unknown) state).reason());
        }
    }

    record SchemaChange(Instant recorded, Position at, List<TrackedTable> defined, List<String> dropped) {}

    static void declare(Group task) {
        task.get("/position", "Gives the checkpoint, and earlier ones, newest first.")
                .gives(Positions.class)
                .by(TaskRoutes::positions);
        task.put("/position", "Moves a stopped task to now, earliest, FILE:OFFSET, a GTID set, a time or dump:ID.")
                .takes(Move.class)
                .gives(Position.class)
                .by(call -> {
                    Place moved = history(call).move(call.json(Move.class).position());
                    call.audit("moved to " + moved.at());
                    return Position.of(moved);
                });
        task.get("/schema", "Gives the captured tables' definitions as of the checkpoint.")
                .givesList(TrackedTable.class)
                .by(call -> history(call).tables().entrySet().stream()
                        .map(each -> TrackedTable.of(each.getKey(), each.getValue()))
                        .toList());
        task.get("/schema/history", "Lists the changes to those definitions, newest first.")
                .givesList(SchemaChange.class)
                .by(TaskRoutes::schemaHistory);
        task.post("/schema/refresh", "Has a stopped task read the definitions from the server again.")
                .gives(Position.class)
                .by(call -> Position.of(history(call).refreshSchema()));
    }

    private static Positions positions(Call call) {
        TaskHistory history = history(call);
        Place current = history.position();
        List<PastPosition> past = new ArrayList<>();
        history.positions()
                .forEach(each -> past.add(
                        0,
                        new PastPosition(
                                Instant.ofEpochMilli(each.recordedMillis()), Position.of(each.place()), each.note())));
        return new Positions(current == null ? null : Position.of(current), past);
    }

    private static List<SchemaChange> schemaHistory(Call call) {
        TaskHistory history = history(call);
        List<SchemaChange> changes = new ArrayList<>();
        for (SchemaVersion version : history.schemaVersions()) {
            List<TrackedTable> defined = new ArrayList<>();
            List<String> dropped = new ArrayList<>();
            version.delta().tables().forEach((name, state) -> {
                if (history.task().rules().match(name.database(), name.table()) != null) {
                    state.ifPresentOrElse(
                            now -> defined.add(TrackedTable.of(name, now)), () -> dropped.add(name.toString()));
                }
            });
            if (!defined.isEmpty() || !dropped.isEmpty()) {
                changes.add(
                        0,
                        new SchemaChange(
                                Instant.ofEpochMilli(version.recordedMillis()),
                                Position.of(version.place()),
                                defined,
                                dropped));
            }
        }
        return changes;
    }

    private static TaskHistory history(Call call) {
        return call.services().history(call.existing(Kind.TASK).id());
    }
}
