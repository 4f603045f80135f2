package io.duckula.engine.transform;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Inspector;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes every call on to another inspector, with each table as {@link #outward} gives it. */
public abstract class ForwardingInspector implements Inspector {
    protected final Inspector target;

    protected ForwardingInspector(Inspector target) {
        this.target = target;
    }

    protected Table outward(Table table) {
        return table;
    }

    @Override
    public List<Comparison> compare(List<Change> reads) {
        return target.compare(reads);
    }

    @Override
    public String area(Table table) {
        return target.area(outward(table));
    }

    @Override
    public List<Boolean> areEmpty(List<Table> tables) {
        return target.areEmpty(tables.stream().map(this::outward).toList());
    }

    @Override
    public List<String> stamps(List<Table> tables) {
        return target.stamps(tables.stream().map(this::outward).toList());
    }

    @Override
    public boolean canScan(Table table) {
        return target.canScan(outward(table));
    }

    @Override
    public void scan(Table table, Consumer<List<Entry>> pages) {
        target.scan(outward(table), pages);
    }

    @Override
    public boolean scanEmbedding(Table table, List<String> path, List<Row> keys, Consumer<List<Entry>> pages) {
        return target.scanEmbedding(
                outward(table),
                path,
                keys.stream()
                        .map(key -> ColumnNames.withTable(key, outward(key.table())))
                        .toList(),
                pages);
    }

    @Override
    public @Nullable Row keyOf(Entry entry, Table table) {
        return target.keyOf(entry, table);
    }

    @Override
    public boolean isEntryOf(Entry entry, Row row) {
        return target.isEntryOf(entry, row);
    }

    @Override
    public List<Entry> stillStored(Table table, List<Entry> entries) {
        return target.stillStored(outward(table), entries);
    }

    @Override
    public int remove(List<Entry> entries, long version) {
        return target.remove(entries, version);
    }

    @Override
    public void erase(Table table, List<String> columns) {
        target.erase(outward(table), columns);
    }

    @Override
    public boolean stampsMissEmptying() {
        return target.stampsMissEmptying();
    }

    @Override
    public void close() {
        target.close();
    }
}
