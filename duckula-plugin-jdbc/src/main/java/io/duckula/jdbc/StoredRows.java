package io.duckula.jdbc;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.receiver.Comparison;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the target's rows back, and compares them with rows of the source. */
final class StoredRows {
    /** Each takes a SELECT of a union. */
    static final int ROWS_PER_QUERY = 50;

    private StoredRows() {}

    /** A result for each row, in order. */
    static List<Comparison> compare(JdbcSession session, TableMapping mapping, List<Row> rows, boolean lock) {
        Dialect dialect = session.dialect();
        List<ColumnMapping> fields = mapping.compared();
        String columns =
                fields.stream().map(field -> "," + dialect.printed(field)).collect(Collectors.joining());
        Sql sql = new Sql();
        for (int index = 0; index < rows.size(); index++) {
            mapping.requireKey(rows.get(index));
            if (mapping.canHoldKeyOf(rows.get(index))) {
                sql.append(sql.isEmpty() ? "" : " UNION ALL ")
                        .append("SELECT " + index + columns + " FROM " + mapping.quoted() + " WHERE ");
                dialect.match(sql, mapping.key(), rows.get(index));
            }
        }
        List<Comparison> results = new ArrayList<>(Collections.nCopies(rows.size(), Comparison.missing()));
        if (!sql.isEmpty()) {
            session.query(sql.append(lock ? " FOR UPDATE" : ""), found -> {
                Row row = rows.get(found.getInt(1));
                List<String> differing = new ArrayList<>();
                @Nullable Object[] stored = new Object[fields.size()];
                for (int column = 0; column < fields.size(); column++) {
                    ColumnMapping field = fields.get(column);
                    stored[column] =
                            field.to().kind().isBytes() ? found.getBytes(column + 2) : found.getString(column + 2);
                    if (differs(field, row, stored[column])) {
                        differing.add(field.source().name());
                    }
                }
                if (session.settings().onNewColumn() != JdbcSettings.OnNewColumn.IGNORE) {
                    mapping.missing().stream()
                            .map(Column::name)
                            .filter(name -> row.hasValue(row.table().indexOf(name)))
                            .forEach(differing::add);
                }
                results.set(
                        found.getInt(1),
                        Comparison.found(differing, Change.NO_VERSION).holding(() -> byName(fields, stored)));
            });
        }
        return results;
    }

    private static boolean differs(ColumnMapping field, Row row, @Nullable Object stored) {
        if (stored == null || !row.hasValue(field.index())) {
            return row.isPresent(field.index()) && (stored != null || row.hasValue(field.index()));
        }
        return !StoredValues.matches(field, row, stored);
    }

    private static Map<String, String> byName(List<ColumnMapping> fields, @Nullable Object[] stored) {
        Map<String, String> values = new LinkedHashMap<>();
        for (int column = 0; column < stored.length; column++) {
            Object value = stored[column];
            if (value != null) {
                values.put(
                        fields.get(column).source().name(),
                        value instanceof byte[] bytes ? Base64.getEncoder().encodeToString(bytes) : value.toString());
            }
        }
        return values;
    }
}
