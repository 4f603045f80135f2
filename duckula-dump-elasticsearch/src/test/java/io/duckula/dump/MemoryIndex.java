package io.duckula.dump;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.receiver.Receiver;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A versioned target in memory, which ignores a change that is older than what it holds. It can be written and read back. */
final class MemoryIndex implements Receiver, Inspector {
    /** A null note is a delete that is still remembered. */
    private record Stored(int id, @Nullable String note, long version) implements Inspector.Entry {
        @Override
        public String label() {
            return Integer.toString(id);
        }
    }

    /** The ids of the rows that arrived through the pipeline, in order. */
    final List<Integer> received = new CopyOnWriteArrayList<>();

    volatile Runnable beforeBatch = () -> {};

    private final Map<Integer, Stored> entries = new TreeMap<>();
    private final boolean remembersDeletes;

    MemoryIndex(boolean remembersDeletes) {
        this.remembersDeletes = remembersDeletes;
    }

    synchronized void put(int id, @Nullable String note, long version) {
        if (!entries.containsKey(id) || entries.get(id).version <= version) {
            entries.compute(
                    id, (unused, old) -> note == null && !remembersDeletes ? null : new Stored(id, note, version));
        }
    }

    void apply(Change change) {
        put(idOf(change.row()), change.after() == null ? null : change.after().text(1), change.version());
    }

    synchronized Map<Integer, String> rows() {
        Map<Integer, String> rows = new TreeMap<>();
        entries.forEach((id, entry) -> rows.compute(id, (unused, none) -> entry.note));
        return rows;
    }

    private static int idOf(Row row) {
        return (int) row.longValue(0);
    }

    @Override
    public void send(Batch batch) {
        beforeBatch.run();
        for (int index = 0; index < batch.size(); index++) {
            apply(batch.change(index));
            received.add(idOf(batch.change(index).row()));
        }
        batch.allDurable();
    }

    @Override
    public synchronized List<Comparison> compare(List<Change> reads) {
        return reads.stream()
                .map(read -> {
                    Stored entry = entries.get(idOf(read.row()));
                    return entry == null || entry.note == null
                            ? Comparison.missing()
                            : Comparison.found(
                                    entry.note.equals(read.row().text(1)) ? List.of() : List.of("note"), entry.version);
                })
                .toList();
    }

    @Override
    public String area(Table table) {
        return "the index";
    }

    @Override
    public void scan(Table table, Consumer<List<Inspector.Entry>> pages) {
        List<Inspector.Entry> page;
        synchronized (this) {
            page = List.copyOf(entries.values().stream()
                    .filter(entry -> entry.note != null)
                    .toList());
        }
        pages.accept(page);
    }

    @Override
    public Row keyOf(Inspector.Entry entry, Table table) {
        BitSet absent = new BitSet();
        absent.set(1);
        return Row.of(table, new String[] {entry.label(), null}, absent);
    }

    @Override
    public boolean isEntryOf(Inspector.Entry entry, Row row) {
        return entry.label().equals(row.text(0));
    }

    @Override
    public int remove(List<Inspector.Entry> orphans, long version) {
        orphans.forEach(orphan -> put(((Stored) orphan).id, null, version));
        return orphans.size();
    }

    @Override
    public void close() {}
}
