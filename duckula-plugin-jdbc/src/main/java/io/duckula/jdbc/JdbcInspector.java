package io.duckula.jdbc;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares rows with the target's, and finds its orphans. */
final class JdbcInspector implements Inspector {

    private static final int PAGE_SIZE = 1_000;

    private static final int KEYS_PER_STATEMENT = 200;

    private final JdbcSession session;
    private final TargetSchema schema;
    private final boolean awaitsDdl;
    private TableCache<Mapped> mappings = new TableCache<>(this::map);
    private int connections;

    /** {@code source} is the table whose columns the mapping counts. */
    private record Mapped(Table source, TableMapping mapping) {}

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

    /**
     * @param fence null for a caller that is no job
     * @param awaitsDdl whether the caller is a job that carries DDL over, so that a table which does not fit soon will
     */
    JdbcInspector(JdbcSettings settings, @Nullable SessionFence fence, boolean awaitsDdl) {
        this.session = new JdbcSession(settings, fence);
        this.schema = new TargetSchema(session);
        this.awaitsDdl = awaitsDdl;
    }

    private Mapped map(Table table) {
        try {
            return new Mapped(table, schema.map(table));
        } catch (FatalException unfit) {
            Table asStored = isRemembered(table) ? withTheCopysKey(table) : null;
            if (asStored != null) {
                return new Mapped(asStored, schema.map(asStored));
            }
            if (awaitsDdl
                    && TableMapping.hasKey(table)
                    && List.of(JdbcCodes.NO_KEY, JdbcCodes.TABLE).contains(unfit.code())) {
                throw new RetriableException(
                        Code.SCHEMA_CHANGING,
                        unfit.problem(),
                        "The job waits until the DDL is carried over. If none is on its way: " + unfit.cure());
            }
            throw unfit;
        }
    }

    /** Of a table that the source no longer has, a job knows only the names and kinds of the columns that placed its rows. */
    private static boolean isRemembered(Table table) {
        return table.columns().stream().allMatch(column -> column.declaredType().isEmpty());
    }

    /** The copy may have a later or an earlier key than the job remembers, and no DDL is to come. Null if it has none. */
    private @Nullable Table withTheCopysKey(Table gone) {
        TargetTable copy = schema.find(gone);
        TargetKey key = copy == null ? null : copy.primaryKey().orElse(null);
        if (copy == null || key == null) {
            return null;
        }
        List<Column> columns = key.columns().stream()
                .map(name -> {
                    TypeKind kind = copy.column(name).orElseThrow().type().kind();
                    ColumnType other = kind == TypeKind.INSTANT ? ColumnType.TIMESTAMP : ColumnType.VARCHAR;
                    return Column.builder(name, kind.isBytes() ? ColumnType.VARBINARY : other)
                            .build();
                })
                .toList();
        return gone.toBuilder()
                .columns(columns)
                .key(IntStream.range(0, columns.size()).boxed().toList())
                .build();
    }

    private TableMapping mappingOf(Table table) {
        return mapped(table).mapping;
    }

    /** A failure drops the connection, and may have come from a table that was altered. */
    private Mapped mapped(Table table) {
        if (connections != session.disconnections()) {
            connections = session.disconnections();
            mappings = new TableCache<>(this::map);
        }
        return mappings.get(table);
    }

    @Override
    public List<Comparison> compare(List<Change> reads) {
        List<Comparison> results = new ArrayList<>();
        while (results.size() < reads.size()) {
            Table table = reads.get(results.size()).table();
            List<Row> rows = reads.subList(results.size(), reads.size()).stream()
                    .takeWhile(read -> read.table().equals(table))
                    .map(Change::row)
                    .toList();
            results.addAll(StoredRows.compare(session, mappingOf(table), rows, false));
            session.commit();
        }
        return results;
    }

    @Override
    public String area(Table table) {
        return session.server().canonical(schema.nameOf(table)).toString();
    }

    @Override
    public List<Boolean> areEmpty(List<Table> tables) {
        Map<TargetName, String> existing = new TargetCatalog(session)
                .stamps(tables.stream().map(schema::nameOf).toList());
        Map<TargetName, Boolean> empty = new HashMap<>();
        List<Boolean> answers = tables.stream()
                .map(table -> session.server().canonical(schema.nameOf(table)))
                .map(name -> !existing.containsKey(name) || empty.computeIfAbsent(name, this::hasNoRow))
                .toList();
        session.commit();
        return answers;
    }

    private boolean hasNoRow(TargetName table) {
        return !session.exists(Sql.of("SELECT 1 FROM " + table.quoted(session.dialect()) + " LIMIT 1"));
    }

    @Override
    public List<String> stamps(List<Table> tables) {
        List<TargetName> names = tables.stream().map(schema::nameOf).toList();
        Map<TargetName, String> stamps = new TargetCatalog(session).stamps(names);
        String server = session.server().lineage();
        return names.stream()
                .map(name -> Optional.ofNullable(stamps.get(session.server().canonical(name)))
                        .map(stamp -> server + " " + stamp)
                        .orElse(""))
                .toList();
    }

    @Override
    public void scan(Table table, Consumer<List<Entry>> pages) {
        TableMapping mapping = mappingOf(table);
        String area = area(table);
        Sql sql = selectKeys(mapping);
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

    private Sql selectKeys(TableMapping mapping) {
        Sql sql = Sql.of("SELECT ");
        return sql.join(
                        mapping.key(),
                        ",",
                        field -> sql.append(session.dialect().printed(field)))
                .append(" FROM " + mapping.quoted());
    }

    @Override
    public List<Entry> stillStored(Table table, List<Entry> entries) {
        TableMapping mapping = mappingOf(table);
        Set<List<String>> stored = new HashSet<>();
        forEachGroup(
                table,
                entries,
                keys -> session.query(
                        whereAny(selectKeys(mapping), mapping, keys), row -> stored.add(keyValues(mapping, row))));
        session.commit();
        return entries.stream()
                .filter(entry -> !isRecoverable((Key) entry, table) || stored.contains(((Key) entry).values()))
                .toList();
    }

    private void forEachGroup(Table table, List<Entry> entries, Consumer<List<Row>> action) {
        List<Row> keys = entries.stream()
                .filter(entry -> isRecoverable((Key) entry, table))
                .map(entry -> keyOf(entry, table))
                .filter(mappingOf(table)::canHoldKeyOf)
                .toList();
        for (int from = 0; from < keys.size(); from += KEYS_PER_STATEMENT) {
            action.accept(keys.subList(from, Math.min(keys.size(), from + KEYS_PER_STATEMENT)));
        }
    }

    private Sql whereAny(Sql sql, TableMapping mapping, List<Row> keys) {
        return sql.append(" WHERE ").join(keys, " OR ", key -> session.dialect().matchKey(sql, mapping, key));
    }

    /** Fewer values than the key has columns if one of them is NULL. */
    private static List<String> keyValues(TableMapping mapping, ResultSet row) throws SQLException {
        List<String> values = new ArrayList<>();
        for (int column = 1; column <= mapping.key().size() && row.getObject(column) != null; column++) {
            boolean binary = mapping.key().get(column - 1).to().kind().isBytes();
            values.add(binary ? Base64.getEncoder().encodeToString(row.getBytes(column)) : row.getString(column));
        }
        return values;
    }

    @Override
    public Row keyOf(Entry entry, Table table) {
        List<String> stored = ((Key) entry).values();
        List<ColumnMapping> key = mappingOf(table).key();
        Table source = mapped(table).source;
        String[] values = new String[source.columns().size()];
        BitSet absent = new BitSet();
        absent.set(0, values.length);
        for (int part = 0; isRecoverable((Key) entry, table) && part < key.size(); part++) {
            values[key.get(part).index()] = StoredValues.keyText(key.get(part), stored.get(part), table.zone());
            absent.clear(key.get(part).index());
        }
        return Row.of(source, values, absent);
    }

    private boolean isRecoverable(Key entry, Table table) {
        List<ColumnMapping> key = mappingOf(table).key();
        return entry.values().size() == key.size()
                && IntStream.range(0, key.size())
                        .allMatch(part -> StoredValues.keyText(
                                        key.get(part), entry.values().get(part), table.zone())
                                != null);
    }

    /** The source finds text by its collation, so the row may have another spelling than the entry. */
    @Override
    public boolean isEntryOf(Entry entry, Row row) {
        Row stored = keyOf(entry, row.table());
        return mappingOf(row.table()).key().stream()
                .allMatch(field -> !field.from().kind().isText()
                        || field.to().kind().isNumber()
                        || field.to().kind().hasDate()
                        || field.lossy()
                        || Objects.equals(stored.textOrNull(field.index()), row.textOrNull(field.index())));
    }

    @Override
    public int remove(List<Entry> entries, long version) {
        session.renewFence();
        ActiveActive activeActive = ActiveActive.of(session, "repair", none -> {});
        if (activeActive != null) {
            activeActive.prepare();
        }
        AtomicInteger removed = new AtomicInteger();
        entries.stream()
                .collect(Collectors.groupingBy(entry -> ((Key) entry).scanned()))
                .forEach((table, some) -> {
                    TableMapping mapping = mappingOf(table);
                    forEachGroup(
                            table,
                            some,
                            keys -> removed.addAndGet(session.execute(
                                    whereAny(Sql.of("DELETE FROM " + mapping.quoted()), mapping, keys))));
                });
        if (activeActive != null) {
            activeActive.mark();
        }
        session.commit();
        return removed.get();
    }

    @Override
    public void close() {
        session.close();
    }

    /** MySQL keeps the time of a table's creation through a TRUNCATE, and shows its id only to an account with PROCESS. */
    @Override
    public boolean stampsMissEmptying() {
        return session.dialect() instanceof MysqlDialect;
    }

    @Override
    public void erase(Table table, List<String> columns) {
        session.renewFence();
        TargetTable target = schema.find(table);
        for (String name : columns) {
            Optional<TargetColumn> column = target == null ? Optional.empty() : target.column(name);
            if (target != null && column.isPresent() && !column.get().generated()) {
                erase(target.name(), column.get().name());
            }
        }
        session.commit();
    }

    private void erase(TargetName table, String column) {
        String quoted = session.dialect().quote(column);
        try {
            session.execute(Sql.of("UPDATE " + table.quoted(session.dialect()) + " SET " + quoted + " = NULL WHERE "
                    + quoted + " IS NOT NULL"));
        } catch (BadRowException notNullable) {
            throw new FatalException(
                    JdbcCodes.TABLE,
                    "A filter now holds the column " + column + " back, and the target's table " + table
                            + " cannot have NULL in place of its values.",
                    "Drop the column there, or allow NULL in it.",
                    notNullable);
        }
    }
}
