package io.duckula.task.snapshot;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.MissingTableException;
import io.duckula.common.source.read.TableRequest;
import io.duckula.plugin.FatalException;
import io.duckula.task.connection.MysqlCodes;
import io.duckula.task.connection.MysqlSession;
import io.duckula.task.connection.SourceFailures;
import io.duckula.task.schema.CatalogReader;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.schema.TableSchema;
import io.duckula.task.value.SqlNames;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The definitions of the tables that were read lately, so that readers hand out the same table until DDL changes it. Safe
 * from any thread.
 */
final class TableDefinitions {
    private static final int KEPT = 1024;
    private static final Pattern NEXT_ID = Pattern.compile("(?m)^(\\).*?) AUTO_INCREMENT=\\d+");

    /** Rules are told apart by their items, since each message may bring an instance of its own. */
    private record Key(TableName name, Map<String, String> items, Set<String> columns) {}

    private record Entry(String statement, SnapshotTable table) {}

    private final Map<Key, Entry> recent = new LinkedHashMap<>(16, 0.75f, true);

    /** The table as it is now. The session's transaction must have opened it, which keeps DDL out. */
    SnapshotTable current(TableRequest request, ReadServer server) {
        TableName name = request.name();
        String statement = NEXT_ID.matcher(server.session()
                        .query("SHOW CREATE TABLE " + SqlNames.quote(name))
                        .get(0)
                        .getOrDefault("create table", ""))
                .replaceFirst("$1");
        Key key = new Key(name, request.rule().items(), request.columns());
        synchronized (this) {
            Entry known = recent.get(key);
            if (known != null && known.statement.equals(statement)) {
                return known.table;
            }
        }
        return keep(key, new Entry(statement, load(request, server)));
    }

    private synchronized SnapshotTable keep(Key key, Entry loaded) {
        Entry kept = recent.merge(key, loaded, (old, fresh) -> old.statement.equals(fresh.statement) ? old : fresh);
        if (recent.size() > KEPT) {
            recent.remove(recent.keySet().iterator().next());
        }
        return kept.table;
    }

    private static SnapshotTable load(TableRequest request, ReadServer server) {
        TableName name = request.name();
        MysqlSession session = server.session();
        MysqlCatalog catalog = session.call(connection -> CatalogReader.readTable(connection, name));
        TableSchema schema = catalog.find(name);
        if (schema == null) {
            throw catalog.isAbsent(name)
                    ? new MissingTableException(name, null)
                    : new FatalException(
                            MysqlCodes.PRIVILEGE,
                            "The table " + name + " cannot be read, because " + catalog.whyUnknown(name) + ".",
                            "Run, with the account's own host: "
                                    + SourceFailures.grantsFor(
                                            session.settings().user()));
        }
        Map<String, SnapshotTable.Shown> shown = new HashMap<>();
        session.query("SHOW FULL COLUMNS FROM " + SqlNames.quote(name))
                .forEach(row -> shown.put(
                        row.get("field"),
                        new SnapshotTable.Shown(row.getOrDefault("type", ""), row.getOrDefault("collation", ""))));
        return new SnapshotTable(
                request, schema, shown, server.version(), session.settings().zone());
    }
}
