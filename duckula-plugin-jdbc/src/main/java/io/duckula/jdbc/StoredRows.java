package io.duckula.jdbc;

import io.duckula.plugin.ByteSink;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.receiver.Comparison;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the target's rows back, and compares them with rows of the source. */
final class StoredRows {
    private static final int ROWS_PER_LIST = 1_000;
    private static final int ROWS_PER_UNION = 50;

    private final JdbcSession session;
    private final TableMapping mapping;
    private final List<ColumnMapping> fields;
    private final List<Row> rows;
    private final String from;
    private final String lock;
    private final List<Comparison> results;
    private final ByteSink text = new ByteSink();

    private StoredRows(JdbcSession session, TableMapping mapping, List<Row> rows, boolean locks) {
        this.session = session;
        this.mapping = mapping;
        this.rows = rows;
        this.fields = mapping.compared();
        this.from = fields.stream()
                        .map(field -> "," + session.dialect().printed(field))
                        .collect(Collectors.joining()) + " FROM " + mapping.quoted() + " WHERE ";
        this.lock = locks ? " FOR UPDATE" : "";
        this.results = new ArrayList<>(Collections.nCopies(rows.size(), Comparison.missing()));
    }

    /** A result for each row, in order. */
    static List<Comparison> compare(JdbcSession session, TableMapping mapping, List<Row> rows, boolean lock) {
        return new StoredRows(session, mapping, rows, lock).compare();
    }

    private List<Comparison> compare() {
        rows.forEach(mapping::requireKey);
        List<Integer> open = IntStream.range(0, rows.size())
                .filter(index -> mapping.canHoldKeyOf(rows.get(index)))
                .boxed()
                .toList();
        if (mapping.hasPlainKey() && fields.containsAll(mapping.key()) && open.size() > 1) {
            inGroups(open, ROWS_PER_LIST, this::findByList);

            open = open.stream()
                    .filter(index -> results.get(index).result() == Comparison.Result.MISSING)
                    .toList();
        }
        inGroups(open, ROWS_PER_UNION, this::findEach);
        return results;
    }

    private static void inGroups(List<Integer> all, int size, Consumer<List<Integer>> action) {
        for (int start = 0; start < all.size(); start += size) {
            action.accept(all.subList(start, Math.min(all.size(), start + size)));
        }
    }

    /** Finds the rows whose keys the target spells as the source does, which takes the server one plan for all. */
    private void findByList(List<Integer> indexes) {
        Map<List<String>, Integer> byKey = new HashMap<>();
        indexes.forEach(index -> byKey.put(mapping.keyTexts(rows.get(index)), index));
        List<ColumnMapping> key = mapping.key();
        Sql sql = Sql.of("SELECT 0" + from);
        if (key.size() == 1) {
            sql.append(key.get(0).quoted() + " IN (")
                    .join(indexes, ",", index -> session.dialect().value(sql, key.get(0), rows.get(index)))
                    .append(")");
        } else {
            sql.join(indexes, " OR ", index -> session.dialect().match(sql, key, rows.get(index)));
        }
        int[] keyColumns = key.stream().mapToInt(fields::indexOf).toArray();
        String area = session.server().canonical(mapping.target().name()).toString();
        session.query(sql.append(lock), found -> {
            List<String> texts = new ArrayList<>(keyColumns.length);
            for (int column : keyColumns) {
                texts.add(found.getString(column + 2));
            }
            Integer index = byKey.get(texts);
            if (index != null) {
                results.set(index, judge(rows.get(index), found).at(area + texts));
            }
        });
    }

    /** Has the server say which row each key finds, by its own collations and conversions. */
    private void findEach(List<Integer> indexes) {
        Sql sql = new Sql();
        sql.join(
                indexes,
                " UNION ALL ",
                index -> session.dialect().match(sql.append("SELECT " + index + from), mapping.key(), rows.get(index)));
        session.query(sql.append(lock), found -> {
            Map<String, String> values = byName(found);
            results.set(found.getInt(1), judge(rows.get(found.getInt(1)), found).holding(() -> values));
        });
    }

    private @Nullable Object valueOf(ResultSet found, int column) throws SQLException {
        return fields.get(column).to().kind().isBytes() ? found.getBytes(column + 2) : found.getString(column + 2);
    }

    /** Most values are printed alike by both servers, and need not be decoded. */
    private boolean isPrintedAlike(Row row, ResultSet found, int column) throws SQLException {
        ColumnMapping field = fields.get(column);
        if (!row.hasValue(field.index()) || !StoredValues.printsAlike(field, row)) {
            return false;
        }
        byte[] stored = found.getBytes(column + 2);
        text.clear();
        row.writeText(field.index(), text);
        return stored != null && Arrays.equals(stored, 0, stored.length, text.array(), 0, text.size());
    }

    private Comparison judge(Row row, ResultSet found) throws SQLException {
        List<String> differing = new ArrayList<>();
        for (int column = 0; column < fields.size(); column++) {
            if (!isPrintedAlike(row, found, column) && differs(fields.get(column), row, valueOf(found, column))) {
                differing.add(fields.get(column).source().name());
            }
        }
        if (!mapping.missing().isEmpty() && session.settings().onNewColumn() != JdbcSettings.OnNewColumn.IGNORE) {
            mapping.missing().stream()
                    .map(Column::name)
                    .filter(name -> row.hasValue(row.table().indexOf(name)))
                    .forEach(differing::add);
        }
        return Comparison.found(differing, Change.NO_VERSION);
    }

    private static boolean differs(ColumnMapping field, Row row, @Nullable Object stored) {
        if (stored == null || !row.hasValue(field.index())) {
            return row.isPresent(field.index()) && (stored != null || row.hasValue(field.index()));
        }
        return !StoredValues.matches(field, row, stored);
    }

    private Map<String, String> byName(ResultSet found) throws SQLException {
        Map<String, String> values = new LinkedHashMap<>();
        for (int column = 0; column < fields.size(); column++) {
            Object value = valueOf(found, column);
            if (value != null) {
                values.put(
                        fields.get(column).source().name(),
                        value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString());
            }
        }
        return values;
    }
}
