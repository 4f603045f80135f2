package io.duckula.task.schema;

import io.duckula.common.source.catalog.Catalog;
import io.duckula.common.source.catalog.TableName;
import io.duckula.task.value.SqlNames;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A server's databases and tables at one point of its binlog. A table is known, unknown for a reason, or known not to
 * exist. Views count as not existing. Mutable, and for one thread at a time.
 */
public final class MysqlCatalog implements Catalog {
    private final Map<String, DatabaseState> databases = new TreeMap<>();
    private final Map<String, Map<String, TableState>> tables = new TreeMap<>();
    private final Interner<TableSchema> schemas = new Interner<>();
    private final Set<String> changedDatabases = new LinkedHashSet<>();
    private final Set<TableName> changedTables = new LinkedHashSet<>();
    private boolean lowerCaseNames;
    private boolean serverListed;

    private MysqlCatalog(boolean lowerCaseNames, boolean serverListed) {
        this.lowerCaseNames = lowerCaseNames;
        this.serverListed = serverListed;
    }

    /** A server without any database; {@code lowerCaseNames} is whether its lower_case_table_names is not 0. */
    public static MysqlCatalog empty(boolean lowerCaseNames) {
        return new MysqlCatalog(lowerCaseNames, true);
    }

    /** A server of which nothing is known, as when binlog files are read without one. */
    public static MysqlCatalog unknown() {
        return new MysqlCatalog(false, false);
    }

    /** Whether every database is held, so that any other is known not to exist. */
    public boolean isServerListed() {
        return serverListed;
    }

    public boolean ignoresCase() {
        return lowerCaseNames;
    }

    /** A name as the server stores it. Every method here accepts any spelling that the server would. */
    public TableName canonical(TableName name) {
        return lowerCaseNames ? new TableName(fold(name.database()), fold(name.table())) : name;
    }

    @Override
    public @Nullable TableSchema find(TableName name) {
        return entry(name) instanceof TableState.Known known ? known.schema() : null;
    }

    @Override
    public boolean isAbsent(TableName name) {
        DatabaseState database = database(name.database());
        return entry(name) == null && (database == null ? serverListed : database.listed());
    }

    /** Why {@link #find} gives null, as a clause that can follow "because"; empty if it does not. */
    public String whyUnknown(TableName name) {
        TableState state = entry(name);
        if (state != null) {
            return state instanceof TableState.Unknown unknown ? unknown.reason() : "";
        }
        return isAbsent(name)
                ? "no such table existed at this point, as far as the binlog and the account's grants show"
                : "the tables that database " + SqlNames.quote(name.database()) + " held at this point are not known";
    }

    /** What is held under this very name, or null if there is nothing but what its database's listing implies. */
    public @Nullable TableState entry(TableName name) {
        return tables.getOrDefault(fold(name.database()), Map.of()).get(fold(name.table()));
    }

    /** The tables whose definition is known, without sequences, in order of name. The map is a copy. */
    @Override
    public Map<TableName, TableSchema> tables() {
        Map<TableName, TableSchema> all = new LinkedHashMap<>();
        entries().forEach((name, state) -> {
            if (state instanceof TableState.Known known && !known.schema().isSequence()) {
                all.put(name, known.schema());
            }
        });
        return all;
    }

    @Override
    public Set<TableName> names() {
        Set<TableName> names = entries().keySet();
        names.removeIf(this::isSequence);
        return names;
    }

    /** A sequence is held so that its row events can be told from a table's. No rule picks it. */
    public boolean isSequence(TableName name) {
        TableSchema schema = find(name);
        return schema != null && schema.isSequence();
    }

    /** Every table that is held by name, known or not, in order of name. The map is a copy. */
    public Map<TableName, TableState> entries() {
        Map<TableName, TableState> all = new LinkedHashMap<>();
        tables.forEach(
                (database, held) -> held.forEach((table, state) -> all.put(new TableName(database, table), state)));
        return all;
    }

    /** The tables of one database that are held by name, known or not. */
    public List<TableName> tablesOf(String database) {
        String name = fold(database);
        return tables.getOrDefault(name, Map.of()).keySet().stream()
                .map(table -> new TableName(name, table))
                .toList();
    }

    /** What is known of a database, or null if it is not held. */
    public @Nullable DatabaseState database(String name) {
        return databases.get(fold(name));
    }

    /** Sets a database's state and leaves its tables alone. */
    public void putDatabase(String name, DatabaseState state) {
        if (!state.equals(databases.put(fold(name), state))) {
            changedDatabases.add(fold(name));
        }
    }

    /** Removes a database with its tables. */
    public void removeDatabase(String name) {
        tablesOf(name).forEach(this::remove);
        if (databases.remove(fold(name)) != null) {
            changedDatabases.add(fold(name));
        }
    }

    public void put(TableName name, TableSchema schema) {
        put(name, new TableState.Known(schema));
    }

    /** Records that a table may exist with any definition; {@code reason} is a clause that can follow "because". */
    public void putUnknown(TableName name, String reason) {
        put(name, new TableState.Unknown(reason));
    }

    public void remove(TableName name) {
        if (store(canonical(name), null) != null) {
            changedTables.add(canonical(name));
        }
    }

    /** Fills in what this catalog does not know from one that describes the same point of the binlog. */
    public void adoptUnknown(MysqlCatalog other) {
        other.entries().forEach((name, state) -> {
            boolean better = state instanceof TableState.Known || entry(name) == null;
            if (better && find(name) == null && !isAbsent(name)) {
                put(name, state);
            }
        });
        other.databases.forEach((name, theirs) -> {
            DatabaseState ours = database(name);
            if (ours != null) {
                String charset = ours.charset().isEmpty() ? theirs.charset() : ours.charset();
                putDatabase(name, new DatabaseState(charset, ours.listed() || theirs.listed(), ours.shadowed()));
            } else if (!serverListed) {
                putDatabase(name, theirs);
            }
        });
    }

    /** An independent catalog in the same state, with no changes waiting for {@link #takeDelta()}. */
    public MysqlCatalog copy() {
        MysqlCatalog copy = unknown();
        copy.apply(snapshot());
        return copy;
    }

    /** What has changed since the last call, possibly nothing. */
    public CatalogDelta takeDelta() {
        CatalogDelta delta = delta(false, changedDatabases, changedTables);
        changedDatabases.clear();
        changedTables.clear();
        return delta;
    }

    /** The whole state, as a delta that replaces whatever it is applied to. */
    public CatalogDelta snapshot() {
        return delta(true, databases.keySet(), entries().keySet());
    }

    /** Replays a delta. It does not come back from {@link #takeDelta()}. */
    public void apply(CatalogDelta delta) {
        if (delta.fromEmpty()) {
            databases.clear();
            tables.clear();
            changedDatabases.clear();
            changedTables.clear();
        }
        lowerCaseNames = delta.lowerCaseNames();
        serverListed = delta.serverListed();
        delta.databases().forEach((name, state) -> databases.compute(name, (key, old) -> state.orElse(null)));
        delta.tables().forEach((name, state) -> store(name, state.orElse(null)));
    }

    private CatalogDelta delta(boolean fromEmpty, Set<String> databaseNames, Set<TableName> tableNames) {
        Map<String, Optional<DatabaseState>> databaseStates = new LinkedHashMap<>();
        databaseNames.forEach(name -> databaseStates.put(name, Optional.ofNullable(database(name))));
        Map<TableName, Optional<TableState>> tableStates = new LinkedHashMap<>();
        tableNames.forEach(name -> tableStates.put(name, Optional.ofNullable(entry(name))));
        return new CatalogDelta(fromEmpty, lowerCaseNames, serverListed, databaseStates, tableStates);
    }

    private void put(TableName name, TableState state) {
        if (database(name.database()) == null) {
            putDatabase(name.database(), DatabaseState.UNKNOWN);
        }
        if (!state.equals(store(canonical(name), state))) {
            changedTables.add(canonical(name));
        }
    }

    /** Returns the state that was replaced. */
    private @Nullable TableState store(TableName name, @Nullable TableState state) {
        Map<String, TableState> held = tables.computeIfAbsent(name.database(), database -> new TreeMap<>());
        TableState old = state == null ? held.remove(name.table()) : held.put(name.table(), share(state));
        if (held.isEmpty()) {
            tables.remove(name.database());
        }
        return old;
    }

    private TableState share(TableState state) {
        return state instanceof TableState.Known known ? new TableState.Known(schemas.intern(known.schema())) : state;
    }

    private String fold(String name) {
        if (!lowerCaseNames) {
            return name;
        }
        // The server maps one character at a time, without String.toLowerCase's rules for context.
        StringBuilder folded = new StringBuilder(name.length());
        name.codePoints().map(Character::toLowerCase).forEach(folded::appendCodePoint);
        return folded.toString();
    }
}
