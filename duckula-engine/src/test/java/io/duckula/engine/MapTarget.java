package io.duckula.engine;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin.Payload;
import io.duckula.plugin.receiver.TargetKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** A user's receiver {@code map}: it keeps each row under its first column, and can be told to hang or to refuse. */
final class MapTarget implements ReceiverPlugin {
    final Map<String, Row> rows;
    final List<Change> received = new CopyOnWriteArrayList<>();
    final AtomicInteger opened = new AtomicInteger();
    volatile Predicate<Change> refuses = change -> false;
    private final TargetKind kind;
    private final List<Batch> held = new ArrayList<>();
    private boolean holding;

    MapTarget(TargetKind kind, Map<String, Row> rows) {
        this.kind = kind;
        this.rows = rows;
    }

    /** One column of every row, by key. */
    Map<String, String> column(String name) {
        Map<String, String> values = new TreeMap<>();
        rows.forEach((key, row) -> values.put(key, row.textOrNull(row.table().indexOf(name))));
        return values;
    }

    synchronized void hold() {
        holding = true;
    }

    synchronized boolean holdsAny() {
        return !held.isEmpty();
    }

    synchronized void release() {
        holding = false;
        held.forEach(this::write);
        held.clear();
    }

    private synchronized void take(Batch batch) {
        if (holding) {
            held.add(batch);
        } else {
            write(batch);
        }
    }

    private synchronized void abandon() {
        held.clear();
    }

    private void write(Batch batch) {
        for (int index = 0; index < batch.size(); index++) {
            Change change = batch.change(index);
            if (refuses.test(change)) {
                batch.failed(index, new BadRowException("The map refuses it.", "Change the row."));
                continue;
            }
            if (change.after() == null) {
                rows.remove(change.row().text(0));
            } else {
                rows.put(change.row().text(0), change.row());
            }
            received.add(change);
        }
        batch.allDurable();
    }

    @Override
    public String name() {
        return "map";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Payload payload() {
        return Payload.CHANGES;
    }

    @Override
    public TargetKind targetKind() {
        return kind;
    }

    @Override
    public Receiver open(Options options, PluginContext context) {
        opened.incrementAndGet();
        return new Receiver() {
            @Override
            public void send(Batch batch) {
                take(batch);
            }

            @Override
            public boolean moves(Change update) {
                return !update.row().sameValue(0, update.before());
            }

            @Override
            public void close() {
                abandon();
            }
        };
    }
}
