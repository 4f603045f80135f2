package io.duckula.engine.repair;

import io.duckula.common.request.Cause;
import io.duckula.common.request.Request;
import io.duckula.common.source.catalog.TableName;
import io.duckula.plugin.change.ColumnChange;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a task tells its consumers of DDL, as the items of a request. A consumer takes a table's shape from the source as it is when it
 * gets to the request, so it needs only to know what was touched. Each fact is a key, so that the facts of many statements add up.
 */
record SchemaHints(Set<List<String>> facts) {
    private static final String FACT_SEPARATOR = "\0\0";
    private static final String ADDED = "added";
    private static final String TOUCHED = "touched";
    private static final String KEY = "key";
    private static final String RENAMED_FROM = "from";

    static Map<String, String> of(TableEdit edit) {
        List<List<String>> facts = new ArrayList<>();
        for (ColumnChange change : edit.changes()) {
            Optional.ofNullable(change.oldName()).ifPresent(name -> facts.add(List.of(TOUCHED, name)));
            Optional.ofNullable(change.newName())
                    .filter(name -> !name.equals(change.oldName()))
                    .ifPresent(name -> facts.add(List.of(ADDED, name)));
        }
        if (edit.changesKey()) {
            facts.add(List.of(KEY));
        }
        Optional.ofNullable(edit.renamedFrom())
                .ifPresent(former -> facts.add(List.of(RENAMED_FROM, former.database(), former.name())));
        String table = edit.table().database() + "\0" + edit.table().name() + "\0";
        return facts.stream().distinct().collect(Collectors.toMap(fact -> table + String.join("\0", fact), fact -> ""));
    }

    static SchemaHints in(Stream<Request> requests) {
        return parse(requests.filter(request -> request.cause().equals(Cause.SCHEMA))
                .flatMap(request -> request.scope().items().keySet().stream()));
    }

    /** The reverse of {@link #text}. */
    static SchemaHints parse(String text) {
        return parse(Arrays.stream(text.split(FACT_SEPARATOR, -1)));
    }

    private static SchemaHints parse(Stream<String> keys) {
        return new SchemaHints(keys.map(key -> List.of(key.split("\0", -1)))
                .filter(fact -> fact.size() > 2)
                .collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    String text() {
        return facts.stream().map(fact -> String.join("\0", fact)).collect(Collectors.joining(FACT_SEPARATOR));
    }

    SchemaHints plus(SchemaHints others) {
        Set<List<String>> all = new LinkedHashSet<>(facts);
        all.addAll(others.facts);
        return new SchemaHints(all);
    }

    /** The facts about the tables that pass a test. */
    SchemaHints about(Predicate<TableName> wanted) {
        Set<TableName> tables = facts.stream()
                .map(SchemaHints::tableOf)
                .distinct()
                .filter(wanted)
                .collect(Collectors.toSet());
        return new SchemaHints(facts.stream()
                .filter(fact -> tables.contains(tableOf(fact)))
                .collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    SchemaHints first(int count) {
        return new SchemaHints(facts.stream().limit(count).collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    private static TableName tableOf(List<String> fact) {
        return new TableName(fact.get(0), fact.get(1));
    }

    /** {@code vanished} gives a table by its name if the source no longer has it and the job has a rule for it, and otherwise null. */
    TableEdit editOf(Table table, Function<TableName, @Nullable Table> vanished) {
        List<TableName> names = new ArrayList<>(List.of(TableName.of(table)));
        Table former = null;
        for (int index = 0; index < names.size(); index++) {
            for (List<String> fact : factsOf(List.of(names.get(index)), RENAMED_FROM)) {
                TableName name = new TableName(fact.get(3), fact.get(4));
                Table gone = names.contains(name) ? null : vanished.apply(name);
                if (gone != null) {
                    names.add(name);
                    former = gone;
                }
            }
        }
        Map<String, ColumnChange> changes = new TreeMap<>();
        factsOf(names, ADDED).forEach(fact -> changes.put(fact.get(3), ColumnChange.added(fact.get(3))));
        factsOf(names, TOUCHED).forEach(fact -> changes.put(fact.get(3), TableEdit.touched(table, fact.get(3))));
        return new TableEdit(
                table,
                former,
                List.copyOf(changes.values()),
                !factsOf(names, KEY).isEmpty());
    }

    private List<List<String>> factsOf(List<TableName> tables, String kind) {
        return facts.stream()
                .filter(fact -> fact.get(2).equals(kind) && tables.contains(tableOf(fact)))
                .toList();
    }
}
