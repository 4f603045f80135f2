package io.duckula.task.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.source.catalog.TableName;
import io.duckula.task.schema.DatabaseState;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.schema.TableSchema;
import java.util.List;
import java.util.stream.Collectors;

/** Runs statements on a catalog that starts with the empty utf8mb4 database {@code db}, and describes its tables. */
final class Sql {
    static final DdlSession MYSQL =
            new DdlSession("db", SqlMode.STRICT_TRANS_TABLES.mask(), "utf8mb4", "latin1", 80402, false, null);
    static final DdlSession MARIADB =
            new DdlSession("db", SqlMode.STRICT_TRANS_TABLES.mask(), "utf8mb4", "latin1", 110405, true, null);

    final MysqlCatalog catalog = MysqlCatalog.empty(false);
    private final DdlSession session;

    Sql(DdlSession session) {
        this.session = session;
        catalog.putDatabase("db", new DatabaseState("utf8mb4", true));
    }

    static TableName name(String table) {
        return new TableName("db", table);
    }

    static Statement parse(String sql) {
        return Statement.parse(sql.getBytes(UTF_8), MYSQL);
    }

    /** Runs statements that are separated by semicolons, and returns the effects of the last. */
    List<Effect> run(String script) {
        List<Effect> effects = List.of();
        for (String sql : script.split(";", -1)) {
            effects = Statement.parse(sql.getBytes(UTF_8), session).applyTo(catalog);
        }
        return effects;
    }

    void undo(String sql) {
        Statement.parse(sql.getBytes(UTF_8), session).undoOn(catalog);
    }

    String describe(String table) {
        return describe(catalog, name(table));
    }

    /** Such as {@code id int!, name varchar(9) latin1 key [id]}, where the exclamation mark means NOT NULL. */
    static String describe(MysqlCatalog catalog, TableName name) {
        TableSchema schema = catalog.find(name);
        if (schema == null) {
            return catalog.isAbsent(name) ? "absent" : "unknown";
        }
        return schema.columns().stream()
                        .map(column -> (column.name() + " " + column.declaredType() + " " + column.charset()).strip()
                                + (column.nullable() ? "" : "!"))
                        .collect(Collectors.joining(", "))
                + (schema.key().isEmpty() ? "" : " key " + schema.keyNames());
    }
}
