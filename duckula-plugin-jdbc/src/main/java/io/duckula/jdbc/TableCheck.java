package io.duckula.jdbc;

import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The one place that judges whether a table of the target can hold a source's. A job asks at its start, after DDL, and before the first row
 * of each new definition. An error stops it; a warning says that some values will be bad rows.
 */
final class TableCheck {
    private static final String ALLOW_LOSS =
            " To accept what the server makes of such values, name the columns in the rule item allowLoss.";

    private final Table source;
    private final TableMapping mapping;
    private final JdbcSettings settings;
    private final UniqueClashes clashes;
    private final List<Finding> findings = new ArrayList<>();

    private TableCheck(UniqueClashes clashes, JdbcSettings settings) {
        this.source = clashes.source();
        this.mapping = clashes.mapping();
        this.settings = settings;
        this.clashes = clashes;
    }

    /** Errors and warnings; none if all fits. */
    static List<Finding> of(Table source, TargetTable target, JdbcSettings settings, PluginContext context) {
        try {
            TableMapping mapping = TableMapping.of(source, target, settings.dialect());
            TableCheck check =
                    new TableCheck(new UniqueClashes(source, mapping, new SourceCollations(source, context)), settings);
            check.ofNames();
            check.ofTypes();
            check.ofWhatTheServerWrites();
            check.ofKeys();
            return check.findings;
        } catch (FatalException noKey) {
            return List.of(Finding.error(noKey));
        }
    }

    static Optional<Finding> firstError(List<Finding> findings) {
        return findings.stream().filter(Finding::isError).findFirst();
    }

    private void ofNames() {
        if (!mapping.missing().isEmpty() && settings.onNewColumn() != JdbcSettings.OnNewColumn.IGNORE) {
            findings.add(Finding.error(
                    JdbcCodes.TABLE,
                    "The target's table " + mapping.target().name() + " lacks the columns "
                            + mapping.missing().stream().map(Column::name).toList() + " of " + source.qualifiedName()
                            + ".",
                    "Add them, or give the middleware `onSchemaChange: apply`, or an onNewColumn of add or ignore."));
        }
        Map<String, Long> uses = mapping.matched().stream()
                .collect(Collectors.groupingBy(field -> field.target().name(), Collectors.counting()));
        refuse(
                JdbcCodes.TABLE,
                field -> uses.getOrDefault(field.target().name(), 0L) > 1,
                "would each be given several of the source's, whose names differ only in case or after 63 bytes",
                "Rename one at the source, or leave it out with a colname filter.");
    }

    private void ofTypes() {
        refuse(
                JdbcCodes.ROUNDING,
                field -> fitOf(field) == ColumnFit.ROUNDS,
                "keep fewer fraction digits than the source's, or no time of day",
                "Widen them, and run `duckula resync ID` if rows were written before." + ALLOW_LOSS);
        refuse(
                JdbcCodes.TYPE,
                field -> fitOf(field) == ColumnFit.UNRELATED,
                "have types into which the source's have no plain conversion",
                "Give them the source's types, or a type of text. A consumer whose messages tell no types needs the field instance."
                        + ALLOW_LOSS);
        List<String> narrow = names(field -> isWritten(field)
                && fitOf(field) == ColumnFit.FITS
                && field.from().isDeclared()
                && !field.target().isMarked()
                && (!field.to().holds(field.from())
                        || lacksCharacters(field)
                        || (field.source().nullable() && !field.target().nullable() && !field.inKey())));
        if (!narrow.isEmpty()) {
            findings.add(Finding.warning(
                    JdbcCodes.NARROW,
                    sentence(narrow, "cannot hold every value of the source's. A row with such a value is a bad row"),
                    "Widen them."));
        }
    }

    private static boolean isWritten(ColumnMapping field) {
        return !field.lossy() && !field.target().generated();
    }

    private static ColumnFit fitOf(ColumnMapping field) {
        return isWritten(field) ? ColumnFit.of(field.from(), field.to()) : ColumnFit.FITS;
    }

    private static boolean lacksCharacters(ColumnMapping field) {
        return field.from().kind().isText()
                && !List.of("", "utf8mb4", field.source().charset())
                        .contains(field.target().charset());
    }

    private void ofWhatTheServerWrites() {
        refuse(
                JdbcCodes.TABLE,
                field -> field.target().generated()
                        && !field.source().generated()
                        && field.from().isDeclared()
                        && !field.lossy(),
                "are generated there, and not at the source",
                "Make them plain columns." + ALLOW_LOSS);
        refuse(
                JdbcCodes.TABLE,
                field -> field.target().filling() == TargetColumn.Filling.IDENTITY && !field.inKey(),
                "are GENERATED ALWAYS AS IDENTITY, so no update can set them",
                "Alter them with SET GENERATED BY DEFAULT.");
        List<TargetColumn> given =
                mapping.matched().stream().map(ColumnMapping::target).toList();
        List<String> unfilled = mapping.target().columns().stream()
                .filter(column -> !column.nullable()
                        && column.filling() == TargetColumn.Filling.NOTHING
                        && !given.contains(column))
                .map(TargetColumn::name)
                .toList();
        // A message may carry no more of its table than the key of a deleted row.
        if (!unfilled.isEmpty() && mapping.matched().size() > mapping.key().size() && !settings.firesTriggers()) {
            findings.add(Finding.error(
                    JdbcCodes.TABLE,
                    sentence(unfilled, "need a value, and the source has none for them"),
                    "Allow NULL in them, give them a default, or drop them."));
        }
        if (!mapping.target().triggers().isEmpty() && !settings.firesTriggers()) {
            findings.add(Finding.error(
                    JdbcCodes.TRIGGER,
                    "The target's table " + mapping.target().name() + " has the triggers "
                            + mapping.target().triggers()
                            + ", which would fire on each write and can change rows. The source's rows already hold what its own triggers did.",
                    "Drop them"
                            + (settings.dialect() instanceof PostgresDialect
                                    ? ", or let the user skip them with GRANT SET ON PARAMETER session_replication_role"
                                    : "")
                            + ". If they are meant to fire, give the middleware `onTrigger: fire`."));
        }
    }

    private void ofKeys() {
        for (ColumnMapping field : mapping.looseKey()) {
            String collation = field.target().collation();
            String sources = collation.endsWith("_ci") && field.from().kind().isText()
                    ? clashes.collations().of(field)
                    : null;
            if (sources != null && !sources.endsWith("_ci") && !sources.equals("citext")) {
                findings.add(
                        Finding.error(
                                JdbcCodes.COLLATION,
                                "The key column " + field.target().name() + " of the target's table "
                                        + mapping.target().name() + " has the collation " + collation
                                        + ", which ignores case, unlike the source's.",
                                "Give it the source's collation or a binary one, and run `duckula resync ID` if rows were written before."));
            }
        }
        for (TargetKey key : mapping.target().uniqueKeys()) {
            boolean ownColumns = clashes.fieldsOf(key).size() < key.columns().size();
            if (!ownColumns
                    && !(key.equals(mapping.ownKey()) && mapping.looseKey().isEmpty())
                    && !clashes.isSourcesToo(key)) {
                findings.add(Finding.warning(
                        JdbcCodes.UNIQUE,
                        "The source is not known to have the unique key " + key.name() + " of the target's table "
                                + mapping.target().name()
                                + ", with that collation and prefix. A row that meets another in it is a bad row.",
                        "Drop that key, or declare it as the source does."));
            }
        }
    }

    private void refuse(Code code, Predicate<ColumnMapping> which, String what, String cure) {
        List<String> names = names(which);
        if (!names.isEmpty()) {
            findings.add(Finding.error(code, sentence(names, what), cure));
        }
    }

    private List<String> names(Predicate<ColumnMapping> which) {
        return mapping.matched().stream()
                .filter(which)
                .map(field -> field.target().name())
                .distinct()
                .toList();
    }

    private String sentence(List<String> columns, String what) {
        return "The columns " + columns + " of the target's table "
                + mapping.target().name() + " " + what + ".";
    }
}
