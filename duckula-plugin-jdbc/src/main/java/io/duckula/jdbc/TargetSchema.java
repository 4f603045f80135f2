package io.duckula.jdbc;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and extends the target's tables. MySQL commits on DDL, so call it only between transactions. */
final class TargetSchema {
    private final JdbcSession session;
    private final JdbcSettings settings;
    private final Dialect dialect;

    TargetSchema(JdbcSession session) {
        this.session = session;
        this.settings = session.settings();
        this.dialect = settings.dialect();
    }

    TargetName nameOf(Table source) {
        return TargetName.of(source, session.defaultSchema());
    }

    @Nullable
    TargetTable find(Table source) {
        return new TargetCatalog(session).table(nameOf(source));
    }

    /** Whether the target's table, which may be missing, can take this one. It asks nothing. */
    Finding check(Table source, @Nullable TargetTable target) {
        try {
            TableMapping.keyOf(source);
            if (target == null && settings.createTables()) {
                return Finding.ok("The table " + nameOf(source) + " will be created.");
            }
            TableMapping mapping = TableMapping.of(source, require(source, target), dialect);
            columnsToAdd(source, mapping.target());
            refuseRounding(mapping);
            return Finding.ok(source.qualifiedName() + " goes to " + nameOf(source) + ".");
        } catch (FatalException e) {
            return Finding.error(e);
        }
    }

    /** The table as it is now. */
    TableMapping map(Table source) {
        return TableMapping.of(source, require(source, find(source)), dialect);
    }

    /** Creates what the options allow, and throws {@link FatalException} if the target cannot take the table then. */
    TableMapping prepare(Table source) {
        TableMapping.keyOf(source);
        TargetTable target = find(source);
        if (target == null && settings.createTables()) {
            create(source, nameOf(source));
            target = find(source);
        }
        TableMapping mapping = TableMapping.of(source, require(source, target), dialect);
        refuseRounding(mapping);
        List<Column> missing = columnsToAdd(source, mapping.target());
        if (missing.isEmpty()) {
            return mapping;
        }
        Sql sql = Sql.of("ALTER TABLE " + mapping.quoted());
        define(sql.join(missing, ",", column -> column(sql.append(" ADD COLUMN "), column, false)));
        return map(source);
    }

    private TargetTable require(Table source, @Nullable TargetTable target) {
        if (target == null) {
            throw new FatalException(
                    JdbcCodes.TABLE,
                    "The target has no table " + nameOf(source) + " for " + source.qualifiedName()
                            + ", or its user cannot see it.",
                    "Create it, set `createTables: true` on the middleware, or name another with the rule item dbtb.");
        }
        return target;
    }

    private List<Column> columnsToAdd(Table source, TargetTable target) {
        List<Column> missing = source.columns().stream()
                .filter(column ->
                        !column.generated() && target.column(column.name()).isEmpty())
                .toList();
        if (!missing.isEmpty() && settings.onNewColumn() == JdbcSettings.NewColumn.STOP) {
            throw new FatalException(
                    JdbcCodes.TABLE,
                    "The target's table " + target.name() + " lacks the columns "
                            + missing.stream().map(Column::name).toList() + " of " + source.qualifiedName() + ".",
                    "Add them, or set the middleware's onNewColumn to add or ignore.");
        }
        return settings.onNewColumn() == JdbcSettings.NewColumn.ADD ? missing : List.of();
    }

    /** Creates a table with the source's columns and key, and nothing else. */
    void create(Table source, TargetName name) {
        List<Column> key =
                TableMapping.keyOf(source).stream().map(source.columns()::get).toList();
        List<Column> columns = source.columns().stream()
                .filter(column -> !column.generated() || key.contains(column))
                .toList();
        // Even with IF NOT EXISTS, the statement needs a right that the user may well lack.
        List<String> schemas = new ArrayList<>();
        session.query(
                Sql.of("SELECT schema_name FROM information_schema.schemata WHERE schema_name = ?", name.schema()),
                row -> schemas.add(row.getString(1)));
        if (schemas.isEmpty()) {
            define(Sql.of("CREATE SCHEMA IF NOT EXISTS " + dialect.quote(name.schema())));
        }
        Sql sql = Sql.of("CREATE TABLE IF NOT EXISTS " + name.quoted(dialect) + " (");
        define(sql.join(columns, ", ", column -> column(sql, column, key.contains(column)))
                .append(", PRIMARY KEY (")
                .join(key, ", ", column -> sql.append(dialect.keyPart(column, key.size())))
                .append("))"));
    }

    private void column(Sql sql, Column column, boolean inKey) {
        dialect.type(sql.append(dialect.quote(column.name()) + " "), column, inKey, session);
        sql.append(inKey ? " NOT NULL" : " NULL");
    }

    private void define(Sql ddl) {
        try {
            session.execute(ddl);
            session.commit();
        } catch (BadRowException | FatalException e) {
            throw new FatalException(
                    JdbcCodes.TABLE,
                    "Could not run [" + ddl.text() + "]. " + e.problem(),
                    "Grant the right, or make the change in the target yourself.");
        }
    }

    /** Servers round fractions, and drop the time of a date, without an error even in strict mode. */
    private static void refuseRounding(TableMapping mapping) {
        List<String> rounded = mapping.fields().stream()
                .filter(TargetSchema::isRounded)
                .map(field -> field.target().name())
                .toList();
        if (!rounded.isEmpty()) {
            throw new FatalException(
                    JdbcCodes.ROUNDING,
                    "The columns " + rounded + " of the target's table "
                            + mapping.target().name()
                            + " keep fewer fraction digits than the source's, or no time of day.",
                    "Widen them. If rows were written before, also run `duckula verify DUMP_ID --repair`.");
        }
    }

    private static boolean isRounded(ColumnMapping field) {
        TargetColumn target = field.target();
        boolean lessPrecise =
                target.scale() >= 0 && target.scale() < field.source().scale();
        return switch (field.source().type()) {
            case FLOAT, DOUBLE ->
                target.scale() == 0 && !List.of("float", "double").contains(target.family());
            case DATETIME, TIMESTAMP -> lessPrecise || target.family().equals("date");
            default -> lessPrecise;
        };
    }
}
