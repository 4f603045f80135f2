package io.duckula.dump.simulation;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Inspector;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A target without versions. What a session has sent arrives in order and at any later time, unless the session is ended first. */
final class Target {
    /** One connection. */
    static final class Session {
        final Deque<Runnable> onTheirWay = new ArrayDeque<>();
        String name = "";
        boolean ended;
    }

    private record Key(String area, String label) implements Inspector.Entry {
        @Override
        public long version() {
            return Change.NO_VERSION;
        }
    }

    /** By area and key. */
    final Map<String, List<String>> entries = new TreeMap<>();

    final List<Session> sessions = new ArrayList<>();

    /** The column of the source by which rows replace each other here. */
    final int keyColumn;

    Target(int keyColumn) {
        this.keyColumn = keyColumn;
    }

    static String areaOf(String table) {
        return table.startsWith("shard") ? "shard" : table;
    }

    String placeOf(Row row) {
        return areaOf(row.table().name()) + ":" + row.text(keyColumn);
    }

    Session connect() {
        sessions.add(new Session());
        return sessions.get(sessions.size() - 1);
    }

    void end(List<String> names) {
        sessions.stream().filter(session -> names.contains(session.name)).forEach(session -> session.ended = true);
        sessions.removeIf(session -> session.ended);
    }

    void apply(Change change) {
        entries.compute(
                placeOf(change.row()),
                (place, old) -> change.after() == null ? null : List.of(Database.texts(change.after())));
    }

    Inspector inspector(Owner owner) {
        return new Inspector() {
            @Override
            public List<Comparison> compare(List<Change> reads) {
                owner.interleave();
                return reads.stream()
                        .map(read -> {
                            List<String> entry = entries.get(placeOf(read.row()));
                            return entry == null
                                    ? Comparison.missing()
                                    : Comparison.found(
                                            entry.equals(List.of(Database.texts(read.row())))
                                                    ? List.of()
                                                    : List.of("note"),
                                            Change.NO_VERSION);
                        })
                        .toList();
            }

            @Override
            public String area(Table table) {
                return areaOf(table.name());
            }

            @Override
            public void scan(Table table, Consumer<List<Entry>> pages) {
                List<Entry> page = entries.keySet().stream()
                        .map(place -> place.split(":"))
                        .filter(parts -> parts[0].equals(area(table)))
                        .<Entry>map(parts -> new Key(parts[0], parts[1]))
                        .toList();
                owner.interleave();
                pages.accept(page);
            }

            @Override
            public Row keyOf(Entry entry, Table table) {
                String[] texts = new String[table.columns().size()];
                texts[keyColumn] = entry.label();
                BitSet absent = new BitSet();
                absent.set(0, texts.length);
                absent.clear(keyColumn);
                return Row.of(table, texts, absent);
            }

            @Override
            public boolean isEntryOf(Entry entry, Row row) {
                return entry.label().equals(row.text(keyColumn));
            }

            @Override
            public int remove(List<Entry> orphans, long version) {
                owner.sendAndWait(
                        () -> orphans.forEach(orphan -> entries.remove(((Key) orphan).area + ":" + orphan.label())));
                return orphans.size();
            }

            @Override
            public void close() {}
        };
    }
}
