package io.duckula.task.capture;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.duckula.common.job.JobContext;
import io.duckula.common.pipeline.TrackedDdl;
import io.duckula.common.request.Cause;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.SchemaChange;
import io.duckula.plugin.change.Table;
import io.duckula.task.BinlogCodes;
import io.duckula.task.binlog.Group;
import io.duckula.task.ddl.Drift;
import io.duckula.task.ddl.Effect;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.rows.SchemaMismatchException;
import io.duckula.task.schema.CatalogDelta;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.schema.TableSchema;
import io.duckula.task.value.SqlNames;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the catalog in step with the log, and gives each table map the definition of its time. */
public final class SchemaTracker {
    /** Told of each change of the catalog, with the position from which it holds. */
    public interface Listener {
        void changed(String server, BinlogPosition from, CatalogDelta delta);
    }

    /** What to do with the rows of a table whose definition nothing tells. */
    public enum Unknown {
        /** Stop; the rows come from a server. */
        STOP_LIVE,
        /** Stop; the rows come from files. */
        STOP_FILES,
        /** Number the columns, and say so. */
        NUMBER_COLUMNS
    }

    private final MysqlCatalog catalog;
    private final Rules rules;
    private final ZoneId zone;
    private final JobContext context;
    private final Function<BinlogPosition, MysqlCatalog> lookUp;
    private final Unknown policy;
    private final Set<TableName> numbered = new HashSet<>();
    private Listener listener = (server, from, delta) -> {};
    private Consumer<Effect> onEffect = effect -> {};
    private long versions;
    private boolean touched;

    /** A group is read again after an outage that struck between its DDL and its rows, and must not be applied twice. */
    private @Nullable Applied lastApplied;

    private record Applied(Object group, List<Effect> effects, List<String> statements) {}

    /** {@code lookUp} finds out what it can about the tables as of a position; it is asked when rows of an unknown one come. */
    public SchemaTracker(
            MysqlCatalog catalog,
            Rules rules,
            ZoneId zone,
            JobContext context,
            Function<BinlogPosition, MysqlCatalog> lookUp,
            Unknown policy) {
        this.catalog = catalog;
        this.rules = rules;
        this.zone = zone;
        this.context = context;
        this.lookUp = lookUp;
        this.policy = policy;
        catalog.takeDelta();
    }

    public void onChange(Listener newListener) {
        listener = newListener;
    }

    void onEffect(Consumer<Effect> follower) {
        onEffect = follower;
    }

    Rules rules() {
        return rules;
    }

    MysqlCatalog catalog() {
        return catalog;
    }

    @Nullable
    Rule ruleOf(TableName table) {
        TableName stored = catalog.canonical(table);
        return rules.match(stored);
    }

    /** Tells the listener what has changed since the last call, and returns how often it has been told. */
    long publish(String server, BinlogPosition position) {
        if (touched) {
            touched = false;
            lastApplied = null;
            CatalogDelta delta = catalog.takeDelta();
            if (!delta.isEmpty()) {
                listener.changed(server, position, delta);
                versions++;
            }
        }
        return versions;
    }

    /** Applies a group's statements, raises their warnings, and returns what they did to captured tables. */
    Stream<TransactionEmitter.TableDdl> apply(Group group, @Nullable GroupStatements statements) {
        if (statements == null) {
            return Stream.empty();
        }
        Object id = group.gtid() != null ? group.gtid() : group.start().at();
        if (lastApplied == null || !lastApplied.group.equals(id)) {
            touched = true;
            Applied fresh = new Applied(id, new ArrayList<>(), new ArrayList<>());
            lastApplied = fresh;
            statements.forEach(statement -> {
                List<Effect> effects = statement.applyTo(catalog).stream()
                        .filter(effect -> !effect.isOnSequence())
                        .toList();
                effects.forEach(this::doubtOtherSpelling);
                fresh.effects.addAll(effects);
                fresh.statements.addAll(Collections.nCopies(effects.size(), statement.text()));
            });
        }
        Applied applied = lastApplied;
        applied.effects.forEach(this::warnOf);
        applied.effects.forEach(onEffect);
        // One statement can drop thousands of tables, so each is described only when its turn comes.
        return IntStream.range(0, applied.effects.size())
                .mapToObj(i -> describe(applied.effects.get(i), applied.statements.get(i)))
                .flatMap(Optional::stream);
    }

    /**
     * Files do not say whether their server folds the names of tables to lower case. If it does, DDL on an unknown
     * {@code Orders} has changed the known {@code orders}.
     */
    private void doubtOtherSpelling(Effect effect) {
        TableName folded = new TableName(
                effect.table().database().toLowerCase(Locale.ROOT),
                effect.table().table().toLowerCase(Locale.ROOT));
        if (policy != Unknown.STOP_LIVE
                && effect.kind() != SchemaChange.Kind.CREATE
                && effect.before() == null
                && !folded.equals(catalog.canonical(effect.table()))
                && catalog.find(folded) != null) {
            catalog.putUnknown(folded, "a statement changed it or another table, spelt " + effect.table());
        }
    }

    private void warnOf(Effect effect) {
        for (Drift drift : effect.drifts()) {
            if (ruleOf(drift.table()) != null) {
                drift.announce(context);
            }
        }
        if (effect.failure() != null && effect.before() != null && ruleOf(effect.table()) != null) {
            context.drifted(new Cause(
                    "ddl",
                    List.of(effect.table()),
                    Cause.Effect.UNKNOWN,
                    "What happened to the rows of " + effect.table() + " is not known, because " + effect.failure()
                            + ".",
                    "If the statement changed rows, run `duckula resync ID` for that table."));
        }
    }

    /** A rename counts if either of its names is captured. */
    private Optional<TransactionEmitter.TableDdl> describe(Effect effect, String sql) {
        Rule rule = ruleOf(effect.table());
        Rule newRule = effect.renamedTo() == null ? null : ruleOf(effect.renamedTo());
        if (rule == null && newRule == null) {
            return Optional.empty();
        }
        Table renamed = effect.renamedTo() == null
                ? null
                : table(effect.renamedTo(), effect.schema(), newRule != null ? newRule : requireNonNull(rule));
        Rule ownRule = rule != null ? rule : requireNonNull(newRule);
        Table before = effect.before() == null ? null : table(effect.table(), effect.before(), ownRule);
        Table after = table(effect.table(), effect.schema(), ownRule);
        return Optional.of(new TransactionEmitter.TableDdl(
                after,
                new TrackedDdl(
                        effect.kind(),
                        sql,
                        renamed,
                        before,
                        after,
                        partner(effect, ownRule),
                        effect.renamedColumns())));
    }

    /**
     * The other side of an exchange. The server demands equal columns of both, so where the other is gone or unknown, this
     * side describes it. One that is not captured is given this side's rule.
     */
    private @Nullable Table partner(Effect effect, Rule ownRule) {
        TableName name = effect.exchangedWith();
        if (name == null) {
            return null;
        }
        TableSchema schema = catalog.find(name);
        return table(name, schema != null ? schema : effect.schema(), requireNonNullElse(ruleOf(name), ownRule));
    }

    private Table table(TableName name, @Nullable TableSchema schema, Rule rule) {
        return schema != null
                ? schema.toTable(name, rule, zone)
                : Table.builder(name.database(), name.table())
                        .rule(rule)
                        .zone(zone)
                        .build();
    }

    /** Readies a table's decoder for rows in the group that ends at {@code position}. */
    void compile(MappedTable table, BinlogPosition position) {
        TableSchema schema = catalog.find(table.name);
        if (schema == null && !table.hasColumnNames() && !numbered.contains(table.name)) {
            schema = find(table.name, position);
        }
        try {
            table.compile(schema, zone);
        } catch (SchemaMismatchException e) {
            throw new UndeliverableException(
                    e.code(),
                    e.problem(),
                    policy == Unknown.STOP_LIVE
                            ? "The table was probably altered with sql_log_bin=0. `duckula schema ID --refresh` reads the"
                                    + " definitions from the server again and keeps the position; for tail, start here with --from."
                            : "Give a schema file that describes the tables as they were at the start of the files.");
        }
    }

    /** MySQL spells some labels only in rows that use them, and by now there is such a row. */
    void relearnLabels(MappedTable table, BinlogPosition position) {
        TableSchema schema = lookUp.apply(position).find(table.name);
        if (schema != null) {
            touched = true;
            catalog.put(table.name, schema);
            compile(table, position);
        }
    }

    private @Nullable TableSchema find(TableName name, BinlogPosition position) {
        MysqlCatalog found = lookUp.apply(position);
        touched = true;
        catalog.adoptUnknown(found);
        TableSchema schema = found.find(name);
        if (schema != null) {
            // The table may have been thought not to exist, as when the account was granted it only later.
            catalog.put(name, schema);
            return schema;
        }
        if (policy == Unknown.STOP_LIVE) {
            String because = catalog.entry(name) != null ? catalog.whyUnknown(name) : found.whyUnknown(name);
            throw new UndeliverableException(
                    BinlogCodes.UNKNOWN_COLUMNS, unknownColumns(name, because), liveCure(name));
        }
        String problem = "The files hold rows of " + name + ", but neither the names of its columns nor its definition"
                + (catalog.entry(name) == null ? "" : ", because " + catalog.whyUnknown(name));
        String cure =
                "Give the output of `mysqldump --no-data` as of the start of the files: --schema for tail, `schema` in an offline job.";
        if (policy == Unknown.STOP_FILES) {
            throw new UndeliverableException(BinlogCodes.UNKNOWN_COLUMNS, problem + ".", cure);
        }
        numbered.add(name);
        context.warn(
                "numbered:" + name,
                problem + ". Its columns are called @1, @2 and so on; ENUM and SET show as numbers,"
                        + " and signs and charsets are right only if the server logged them.",
                cure);
        return null;
    }

    static String unknownColumns(TableName name, String because) {
        return "The columns that " + name + " had at this point of the binlog are not known, because " + because + ".";
    }

    static String liveCure(TableName name) {
        return "If the account cannot see the table, GRANT SELECT ON " + SqlNames.quote(name)
                + " to it. Otherwise start after that"
                + " DDL, or read this stretch with `duckula tail --files --schema`. With binlog_row_metadata=FULL on the"
                + " server, later rows name their own columns.";
    }
}
