package io.duckula.jdbc;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.Recovery;
import io.duckula.plugin.receiver.SchemaUpdate;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes each batch in source order, as one transaction. If the target refuses a row, the batch is halved until that row stands alone, and
 * nothing after it is written. The source's transactions play no part.
 */
final class JdbcReceiver implements Receiver {
    private final JdbcSession session;
    private final PluginContext context;
    private final ExecutorService trips =
            Executors.newCachedThreadPool(work -> JdbcSession.daemon(work, "jdbc-writer"));
    private final @Nullable ActiveActive activeActive;
    private final @Nullable PostgresCopy copy;
    private final SecondWriter second;

    /** Whether the target checks no foreign keys, and does nothing but store each row. */
    private final boolean ordersFreely;

    private final TableCache<List<Integer>> keys = new TableCache<>(TableMapping::keyOf);
    private final IdentityHashMap<Table, FatalException> deferred = new IdentityHashMap<>();
    private TableCache<PreparedTable> tables = new TableCache<>(this::prepare);

    JdbcReceiver(JdbcSettings settings, PluginContext context) {
        this.context = context;
        this.session = new JdbcSession(settings, SessionFence.of(settings, context, SessionFence.Role.RECEIVER));
        this.activeActive = ActiveActive.of(session, context.jobName(), context.counter("conflicts"));
        this.ordersFreely =
                settings.dialect() instanceof MysqlDialect && activeActive == null && !settings.firesTriggers();
        this.second = new SecondWriter(
                () -> new JdbcSession(settings, SessionFence.of(settings, context, SessionFence.Role.LOADER)), trips);
        this.copy = settings.dialect() instanceof PostgresDialect ? new PostgresCopy(session) : null;
    }

    private PreparedTable prepare(Table table) {
        FatalException known = deferred.get(table);
        if (known != null) {
            throw known;
        }
        if (activeActive != null) {
            activeActive.prepare();
        }
        return PreparedTable.of(table, session, context);
    }

    private void forgetTables() {
        tables = new TableCache<>(this::prepare);
        deferred.clear();
    }

    @Override
    public void updateSchema(SchemaUpdate update) {
        session.renewFence();
        forgetTables();
        if (TableMapping.hasKey(update.table()) && activeActive == null) {
            new Migration(session, context, update).run();
        }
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
            forgetTables();
            throw e;
        }
    }

    /** Sends the rows up to the first whose table the target cannot take, and returns where to go on. */
    private int sendFrom(Batch batch, int start) {
        List<PreparedTable> resolved = new ArrayList<>();
        for (int index = start; index < batch.size(); index++) {
            Change change = batch.change(index);
            try {
                resolved.add(tables.get(change.table()));
            } catch (FatalException unfit) {
                if (index > start) {
                    break;
                }
                if (!Recovery.of(context)
                        .defer(change, unfit instanceof PreparedTable.UnfitException known && known.outdated)) {
                    throw unfit;
                }
                deferred.put(change.table(), unfit);
                batch.superseded(index);
                return start + 1;
            }
        }
        writeOrHalve(batch, start, resolved);
        return start + resolved.size();
    }

    /**
     * Writes one change for each of the tables, up to the first bad row. Its exception then fails the rest of the batch too, and a host
     * that parks bad rows sends those changes again.
     */
    private void writeOrHalve(Batch batch, int start, List<PreparedTable> resolved) {
        int count = resolved.size();
        List<Change> changes =
                IntStream.range(start, start + count).mapToObj(batch::change).toList();
        BadRowException refusal = attempt(() -> {
            if (!tryInBulk(changes, resolved)) {
                write(changes, resolved);
                session.commit();
            }
        });
        if (refusal != null && count > 1) {
            writeOrHalve(batch, start, resolved.subList(0, count / 2));
            writeOrHalve(batch, start + count / 2, resolved.subList(count / 2, count));
        } else if (refusal == null || writeRefused(changes.get(0), resolved.get(0), refusal)) {
            IntStream.range(start, start + count).forEach(batch::durable);
        } else {
            batch.superseded(start);
        }
    }

    /** Returns why the work was refused and rolled back, or null. */
    private @Nullable BadRowException attempt(Runnable work) {
        boolean committed = false;
        try {
            work.run();
            committed = true;
            return null;
        } catch (BadRowException e) {
            return e;
        } finally {
            if (!committed) {
                session.rollBack();
            }
            if (activeActive != null) {
                activeActive.ended(committed);
            }
        }
    }

    /** Tries a refused row again, on the table as it is now and without the rows in its way. It returns false if the host takes the row over. */
    private boolean writeRefused(Change change, PreparedTable prepared, BadRowException first) {
        PreparedTable table = prepared;
        if (!prepared.mapping().target().equals(new TargetSchema(session).find(change.table()))) {
            forgetTables();
            table = tables.get(change.table());
        }
        PreparedTable current = table;
        BadRowException refusal = current.mapping().canClash() || !current.equals(prepared)
                ? attempt(() -> displaceAndWrite(change, current))
                : first;
        if (refusal == null || Recovery.of(context).defer(change, false)) {
            return refusal == null;
        }
        throw withColumn(refusal, current.mapping(), change.row());
    }

    private void displaceAndWrite(Change change, PreparedTable table) {
        table.mapping().requireKey(change.row());
        boolean displaced = change.operation() != Operation.DELETE
                && table.clashes().displace(session, change.row(), rivals -> {
                    if (activeActive != null) {
                        activeActive.keepLosers(table.mapping(), rivals);
                    }
                });
        write(List.of(change), List.of(table));
        if (displaced) {
            Recovery.of(context).beforeDisplacing(change);
        }
        session.commit();
    }

    private BadRowException withColumn(BadRowException refusal, TableMapping mapping, Row row) {
        Optional<ColumnMapping> column =
                refusal.problem().startsWith(session.settings().toString())
                        ? session.dialect().refusedColumn(session, mapping, row)
                        : Optional.empty();
        session.rollBack();
        return column.map(field -> new BadRowException(
                        refusal.code(),
                        refusal.problem() + " That is the value of "
                                + field.source().name() + ".",
                        refusal.cure()))
                .orElse(refusal);
    }

    @SuppressWarnings("ReferenceEquality") // Each version of a table has one mapping, and comparing them is slow.
    private boolean tryInBulk(List<Change> changes, List<PreparedTable> resolved) {
        PreparedTable first = resolved.get(0);
        return resolved.stream().allMatch(table -> table == first)
                && (copy != null
                        ? copy.tryToWrite(first.mapping(), changes)
                        : ordersFreely && second.tryToWrite(session, first, changes));
    }

    /** Writes without committing. */
    private void write(List<Change> changes, List<PreparedTable> resolved) {
        try (BatchWriter script = new BatchWriter(session, trips)) {
            write(changes, resolved, script);
        }
    }

    private void write(List<Change> changes, List<PreparedTable> resolved, BatchWriter script) {
        IdentityHashMap<PreparedTable, List<Row>> toReadBack = new IdentityHashMap<>();
        boolean wrote = false;
        List<Integer> order = ordersFreely
                ? NetWrites.order(changes, resolved)
                : IntStream.range(0, changes.size()).boxed().toList();
        for (int index : order) {
            Change change = changes.get(index);
            PreparedTable table = resolved.get(index);
            if (activeActive != null && !activeActive.admits(change, table.mapping(), script)) {
                continue;
            }
            wrote = true;
            if (change.operation() == Operation.DELETE) {
                script.delete(table.mapping(), change.row());
            } else {
                script.upsert(table.mapping(), change.row());
                if (table.readsBack()) {
                    keepLatest(toReadBack, table);
                    toReadBack
                            .computeIfAbsent(table, unused -> new ArrayList<>())
                            .add(change.row());
                }
            }
        }
        script.flush();
        toReadBack.forEach((table, rows) -> table.requireStoredAsSent(session, rows));
        if (activeActive != null && wrote) {
            activeActive.mark();
        }
    }

    /** Another definition of the same table may overwrite the rows that came under this one, so only the latest is read back. */
    private static void keepLatest(IdentityHashMap<PreparedTable, List<Row>> toReadBack, PreparedTable table) {
        if (!toReadBack.containsKey(table)) {
            toReadBack
                    .keySet()
                    .removeIf(other ->
                            other.mapping().quoted().equals(table.mapping().quoted()));
        }
    }

    @Override
    public void close() {
        session.close();
        second.close();
        trips.shutdown();
    }
}
