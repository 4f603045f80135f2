package io.duckula.jdbc;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.ColumnType;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.TableCache;
import io.duckula.plugin.receiver.Comparison;
import io.duckula.plugin.receiver.Inspector;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares rows with the target's, and finds its orphans. */
final class JdbcInspector implements Inspector {
    private static final int ROWS_PER_QUERY = 50;
    private static final int PAGE_SIZE = 1_000;

    /** A key of these types does not read back as the text that the source has for it. */
    private static final Set<ColumnType> UNRECOVERABLE =
            Set.of(ColumnType.FLOAT, ColumnType.DOUBLE, ColumnType.BIT, ColumnType.TIME, ColumnType.TIMESTAMP);

    private final JdbcSession session;
    private final TargetSchema schema;
    private final TableCache<TableMapping> mappings;

    /** A row of the target, known by the text of its key's columns. */
    private record Key(Table scanned, String area, List<String> values) implements Entry {
        @Override
        public String label() {
            return area + values;
        }

        @Override
        public long version() {
            return Change.NO_VERSION;
        }
    }

    /** {@code fence} is null for a caller that is no job. */
    JdbcInspector(JdbcSettings settings, @Nullable SessionFence fence) {
        this.session = new JdbcSession(settings, fence);
        this.schema = new TargetSchema(session);
        this.mappings = new TableCache<>(schema::map);
    }

    @Override
    public List<Comparison> compare(List<Change> reads) {
        List<Comparison> results = new ArrayList<>();
        while (results.size() < reads.size()) {
            Table table = reads.get(results.size()).table();
            List<Row> rows = reads.subList(results.size(), reads.size()).stream()
                    .takeWhile(read -> read.table().equals(table))
                    .limit(ROWS_PER_QUERY)
                    .map(Change::row)
                    .toList();
            results.addAll(StoredRows.compare(session, mappings.get(table), rows, false));
            session.commit();
        }
        return results;
    }

    @Override
    public String area(Table table) {
        return schema.nameOf(table).toString();
    }

    @Override
    public void scan(Table table, Consumer<List<Entry>> pages) {
        TableMapping mapping = mappings.get(table);
        String area = area(table);
        Sql sql = Sql.of("SELECT ");
        sql.join(
                        mapping.key(),
                        ",",
                        field -> sql.append(
                                field.source().type().isBinary()
                                        ? field.quoted()
                                        : session.dialect().asText(field.quoted())))
                .append(" FROM " + mapping.quoted());
        List<Entry> page = new ArrayList<>();
        // A session of its own, since the pages' consumer uses this inspector while the result streams.
        try (JdbcSession scanning = new JdbcSession(session.settings())) {
            scanning.query(sql, row -> {
                page.add(new Key(table, area, keyValues(mapping, row)));
                if (page.size() == PAGE_SIZE) {
                    pages.accept(List.copyOf(page));
                    page.clear();
                }
            });
        }
        if (!page.isEmpty()) {
            pages.accept(page);
        }
    }

    /** Fewer values than the key has columns if one of them is NULL. */
    private static List<String> keyValues(TableMapping mapping, ResultSet row) throws SQLException {
        List<String> values = new ArrayList<>();
        for (int column = 1; column <= mapping.key().size() && row.getObject(column) != null; column++) {
            boolean binary = mapping.key().get(column - 1).source().type().isBinary();
            values.add(binary ? Base64.getEncoder().encodeToString(row.getBytes(column)) : row.getString(column));
        }
        return values;
    }

    @Override
    public Row keyOf(Entry entry, Table table) {
        List<String> stored = ((Key) entry).values();
        List<ColumnMapping> key = mappings.get(table).key();
        String[] values = new String[table.columns().size()];
        BitSet absent = new BitSet();
        absent.set(0, values.length);
        if (stored.size() == key.size()
                && key.stream()
                        .noneMatch(
                                field -> UNRECOVERABLE.contains(field.source().type()))
                && !stored.contains("-infinity")) {
            for (int part = 0; part < key.size(); part++) {
                values[key.get(part).index()] = stored.get(part);
                absent.clear(key.get(part).index());
            }
        }
        return Row.of(table, values, absent);
    }

    /** The source finds text by its collation, so the row may have another spelling than the entry. */
    @Override
    public boolean isEntryOf(Entry entry, Row row) {
        Row stored = keyOf(entry, row.table());
        return mappings.get(row.table()).key().stream().allMatch(field -> switch (field.source()
                .type()) {
            case CHAR, VARCHAR, TEXT -> Objects.equals(stored.textOrNull(field.index()), row.textOrNull(field.index()));
            default -> true;
        });
    }

    @Override
    public int remove(List<Entry> entries, long version) {
        session.renewFence();
        ActiveActive activeActive = ActiveActive.of(session, "repair");
        if (activeActive != null) {
            activeActive.prepare();
        }
        int removed = 0;
        for (Entry entry : entries) {
            Table table = ((Key) entry).scanned();
            Sql sql = new Sql();
            session.dialect().delete(sql, mappings.get(table), List.of(keyOf(entry, table)));
            removed += session.execute(sql);
        }
        if (activeActive != null) {
            activeActive.mark();
        }
        session.commit();
        return removed;
    }

    @Override
    public void close() {
        session.close();
    }
}
