package io.duckula.jdbc;

import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.receiver.Comparison;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Has the target compare what it holds with rows of the source, so that no value needs reading back. */
final class StoredRows {
    private StoredRows() {}

    /** A result for each row, in order. */
    static List<Comparison> compare(JdbcSession session, TableMapping mapping, List<Row> rows, boolean lock) {
        Dialect dialect = session.dialect();
        Sql sql = new Sql();
        for (int index = 0; index < rows.size(); index++) {
            Row row = rows.get(index);
            mapping.requireKey(row);
            sql.append(index == 0 ? "SELECT " : " UNION ALL SELECT ").append(Integer.toString(index));
            mapping.fields().forEach(field -> condition(sql.append(","), dialect, field, row));
            dialect.match(sql.append(" FROM " + mapping.quoted() + " WHERE "), mapping.key(), row);
        }
        List<Comparison> results = new ArrayList<>(Collections.nCopies(rows.size(), Comparison.missing()));
        session.query(sql.append(lock ? " FOR UPDATE" : ""), matches -> {
            List<String> differing = new ArrayList<>();
            for (int field = 0; field < mapping.fields().size(); field++) {
                if (!matches.getBoolean(field + 2)) {
                    differing.add(mapping.fields().get(field).source().name());
                }
            }
            results.set(matches.getInt(1), Comparison.found(differing, Change.NO_VERSION));
        });
        return results;
    }

    private static void condition(Sql sql, Dialect dialect, ColumnMapping field, Row row) {
        if (row.hasValue(field.index())) {
            dialect.identical(sql, field, row);
        } else {
            sql.append(row.isPresent(field.index()) ? field.quoted() + " IS NULL" : "TRUE");
        }
    }
}
