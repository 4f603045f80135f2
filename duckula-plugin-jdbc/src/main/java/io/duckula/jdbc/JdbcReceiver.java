package io.duckula.jdbc;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes each batch in source order, as one transaction. If the target refuses a row, the batch is halved until that row
 * stands alone, and nothing after it is written. The source's transactions play no part.
 */
final class JdbcReceiver implements Receiver {
    private final JdbcSettings settings;
    private final JdbcSession session;
    private final TargetSchema schema;
    private final DriftWatch drift;
    private final @Nullable ActiveActive activeActive;
    private final TableCache<List<Integer>> keys = new TableCache<>(TableMapping::keyOf);
    private TableCache<TableMapping> mappings = new TableCache<>(this::prepare);

    JdbcReceiver(JdbcSettings settings, PluginContext context) {
        this.settings = settings;
        this.session = new JdbcSession(settings, SessionFence.of(settings, context, SessionFence.Role.RECEIVER));
        this.schema = new TargetSchema(session);
        this.drift = new DriftWatch(context);
        this.activeActive = ActiveActive.of(session, context.jobName());
    }

    private TableMapping prepare(Table table) {
        if (activeActive != null) {
            activeActive.prepare();
        }
        TableMapping mapping = schema.prepare(table);
        drift.judge(table, mapping);
        drift.note(table);
        return mapping;
    }

    @Override
    public boolean wantsDdl(Change ddl) {
        return true;
    }

    @Override
    public boolean moves(Change update) {
        Row before = requireNonNull(update.before());
        for (int column : keys.get(update.table())) {
            if (!before.sameValue(column, update.row())) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void send(Batch batch) {
        session.renewFence();
        try {
            for (int next = 0; next < batch.size(); ) {
                next = sendFrom(batch, next);
            }
        } catch (RetriableException e) {
            // The tables may have been changed, or belong to another server by now.
            mappings = new TableCache<>(this::prepare);
            throw e;
        }
    }

    /** Sends one piece of DDL or the rows up to the next, and returns where to go on. */
    private int sendFrom(Batch batch, int start) {
        SchemaChange ddl = batch.change(start).schemaChange();
        if (ddl != null) {
            follow(batch.change(start).table(), ddl);
            batch.durable(start);
            return start + 1;
        }
        List<TableMapping> resolved = new ArrayList<>();
        for (int index = start; index < batch.size() && batch.change(index).schemaChange() == null; index++) {
            try {
                resolved.add(mappings.get(batch.change(index).table()));
            } catch (FatalException e) {
                if (index == start) {
                    throw e;
                }
                break;
            }
        }
        writeOrHalve(batch, start, resolved);
        return start + resolved.size();
    }

    private void follow(Table table, SchemaChange ddl) {
        boolean known = !table.columns().isEmpty()
                && (!table.key().isEmpty() || table.rule().item("key") != null);
        boolean creates = ddl.kind() == SchemaChange.Kind.CREATE;
        // The host deletes such rows, or warns that it cannot.
        boolean removesRows = ddl.kind() == SchemaChange.Kind.TRUNCATE || ddl.kind() == SchemaChange.Kind.DROP;
        if (known && creates && settings.createTables()) {
            mappings.get(table);
        } else if (known && ddl.kind() == SchemaChange.Kind.ALTER) {
            followAlter(table, ddl);
        } else if (creates ? schema.find(table) == null : !removesRows) {
            drift.notCarriedOver(table, ddl, schema.nameOf(table));
        }
        drift.note(table);
    }

    private void followAlter(Table table, SchemaChange ddl) {
        TargetTable target = schema.find(table);
        boolean adds = settings.onNewColumn() == JdbcSettings.NewColumn.ADD;
        if (target == null) {
            return;
        }
        boolean mayFollow = adds || drift.addsNothingTo(target, table);
        if (!mayFollow || drift.doesMoreThanAdd(table, ddl.sql(), target)) {
            drift.notCarriedOver(table, ddl, schema.nameOf(table));
        } else if (adds) {
            mappings.get(table);
        }
    }

    /**
     * Writes one change for each of the mappings, up to the first bad row. Its exception then fails the rest of the batch too,
     * and a host that parks bad rows sends those changes again.
     */
    private void writeOrHalve(Batch batch, int start, List<TableMapping> resolved) {
        int count = resolved.size();
        try {
            write(batch, start, resolved);
            IntStream.range(start, start + count).forEach(batch::durable);
        } catch (BadRowException e) {
            session.rollBack();
            if (count == 1) {
                throw e;
            }
            writeOrHalve(batch, start, resolved.subList(0, count / 2));
            writeOrHalve(batch, start + count / 2, resolved.subList(count / 2, count));
        } catch (RuntimeException e) {
            session.rollBack();
            throw e;
        }
    }

    private void write(Batch batch, int start, List<TableMapping> resolved) {
        BatchWriter script = new BatchWriter(session);
        boolean wrote = false;
        for (int offset = 0; offset < resolved.size(); offset++) {
            Change change = batch.change(start + offset);
            TableMapping mapping = resolved.get(offset);
            if (activeActive != null && !activeActive.admits(change, mapping, script)) {
                continue;
            }
            wrote = true;
            if (change.operation() == Operation.DELETE) {
                script.delete(mapping, change.row());
            } else {
                script.upsert(mapping, change.row());
            }
        }
        script.flush();
        if (activeActive != null && wrote) {
            activeActive.mark();
        }
        session.commit();
    }

    @Override
    public void close() {
        session.close();
    }
}
