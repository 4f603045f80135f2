package io.duckula.task.capture;

import io.duckula.common.pipeline.ChangeSink;
import io.duckula.common.pipeline.TrackedDdl;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Origin;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.task.binlog.Group;
import io.duckula.task.rows.RowConsumer;
import org.jspecify.annotations.Nullable;

/** Emits the changes of one committed transaction. It holds each back until the next, to know which is the last. */
final class TransactionEmitter implements RowConsumer {
    private static final int COLUMN_BYTES = 256;

    private final Group group;
    private final ChangeSink<?> sink;
    private final BinlogOrigin atStart;
    private final boolean versioned;
    private final long floor;
    private final long ceiling;
    private long emitted;

    private @Nullable Operation operation;
    private @Nullable Row before;
    private @Nullable Row after;
    private @Nullable TableDdl ddl;
    private int sizeBytes;

    /** What a statement did to a captured table. */
    record TableDdl(Table table, TrackedDdl change) {
        int columns() {
            return Math.max(
                    table.columns().size(),
                    change.before() == null ? 0 : change.before().columns().size());
        }
    }

    TransactionEmitter(Group group, @Nullable String marker, @Nullable VersionScale versions, ChangeSink<?> sink) {
        this.group = group;
        this.sink = sink;
        this.atStart = new BinlogOrigin(group, group.start(), marker);
        this.versioned = versions != null;
        this.floor = versions == null ? 0 : versions.at(group.start());
        this.ceiling = versions == null ? 0 : versions.at(group.end());
    }

    void accept(TableDdl next) {
        // The change holds the table's columns as they were and as they are.
        accept(
                Operation.DDL,
                null,
                null,
                next.change.sql().length() * Character.BYTES + 2 * COLUMN_BYTES * next.columns());
        ddl = next;
    }

    @Override
    public void accept(Operation nextOperation, @Nullable Row nextBefore, @Nullable Row nextAfter, int nextSizeBytes) {
        emitHeld(atStart);
        operation = nextOperation;
        before = nextBefore;
        after = nextAfter;
        sizeBytes = nextSizeBytes;
        ddl = null;
    }

    /** Emits the held change now, because more follow and there may be no room for both. */
    void makeRoom() {
        emitHeld(atStart);
        operation = null;
        before = null;
        after = null;
    }

    void finish() {
        emitHeld(new BinlogOrigin(group, group.end(), atStart.marker()));
    }

    private void emitHeld(Origin origin) {
        if (operation == null) {
            return;
        }
        long version = versioned ? VersionScale.ofChange(floor, ceiling, emitted++) : Change.NO_VERSION;
        sink.emit(
                ddl == null
                        ? Change.of(operation, before, after, origin, version)
                        : Change.ofDdl(ddl.table, ddl.change, origin, version),
                sizeBytes);
    }
}
