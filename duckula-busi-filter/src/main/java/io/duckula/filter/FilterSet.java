package io.duckula.filter;

import io.duckula.filter.expression.Expression;
import io.duckula.filter.expression.ValueCache;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Options;
import io.duckula.plugin.Spelling;
import io.duckula.plugin.change.Operation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The filters in a plugin's options, sorted by kind. A row must pass them all. */
final class FilterSet {
    private static final List<String> KINDS = List.of("opttype", "regular", "sql", "colname", "mask");

    private final Set<Operation> operations = EnumSet.allOf(Operation.class);
    private final List<RegularCondition> expressions = new ArrayList<>();
    private final List<SqlCondition> queries = new ArrayList<>();
    private final List<List<String>> columnLists = new ArrayList<>();
    private final List<Mask> masks = new ArrayList<>();

    private final List<String> routing;
    private final String hashKey;
    private final List<Step> steps = new ArrayList<>();
    private final @Nullable Expression where;

    /** Throws {@link InvalidInputException} at the first fault. */
    FilterSet(Options options) {
        this(options, new ValueCache());
    }

    FilterSet(Options options, ValueCache values) {
        where = null;
        routing = names(text(options, "routing"));
        hashKey = text(options, "hashKey");
        Set<String> unread = new HashSet<>(options.keys());
        unread.removeAll(Set.of("routing", "hashKey"));
        for (int number = 1; unread.remove(number + ".kind"); number++) {
            String prefix = number + ".";
            Stream.of("column", "value", "transform", "type").forEach(name -> unread.remove(prefix + name));
            String kind = text(options, prefix + "kind");
            String column = text(options, prefix + "column");
            String value = text(options, prefix + "value");
            String transform = text(options, prefix + "transform");
            if (transform.isEmpty()) {
                add(kind, column, value);
            } else {
                steps.add(Step.parse(kind, transform, column, value, text(options, prefix + "type"), values));
            }
        }
        if (!unread.isEmpty()) {
            throw new InvalidInputException(
                    "The plugin filter has no option '" + unread.iterator().next() + "'.",
                    "Write filters in the job's field filters.");
        }
    }

    /** The where of a transform, as a filter of its own. */
    FilterSet(Expression where, List<String> routing) {
        this.where = where;
        this.routing = routing;
        this.hashKey = "";
    }

    private static String text(Options options, String key) {
        return Objects.requireNonNullElse(options.get(key), "");
    }

    private static List<String> names(String list) {
        return Stream.of(list.split("[,，、]", -1))
                .map(name ->
                        name.replaceAll("\\p{Cf}", "").replaceAll("\\h", " ").strip())
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** The original duckula lets any kind name a column, so one that is of no use is passed over. */
    private void add(String kind, String column, String value) {
        switch (Spelling.fold(kind)) {
            case "opttype" -> operations.retainAll(operations(value));
            case "regular" -> expressions.add(new RegularCondition(required(column, kind, "column"), value));
            case "sql" -> queries.add(SqlCondition.parse(value));
            case "colname" -> columnLists.add(names(required(value, kind, "list of columns as its value")));
            case "mask" -> masks.add(Mask.parse(required(column, kind, "column"), value, hashKey));
            default ->
                throw new InvalidInputException(
                        "The kind of filter '" + kind + "' is unknown.", Spelling.suggest(kind, KINDS));
        }
    }

    private static String required(String text, String kind, String what) {
        if (names(text).isEmpty()) {
            throw new InvalidInputException("A " + kind + " filter needs a " + what + ".", "Add it.");
        }
        return text;
    }

    /** Dumped rows and DDL are sent because they were asked for, whatever the list. */
    private static Set<Operation> operations(String list) {
        Set<Operation> kept = EnumSet.of(Operation.READ, Operation.DDL);
        for (String name : names(required(list, "opttype", "list of operations as its value"))) {
            kept.add(
                    switch (Spelling.fold(name)) {
                        case "insert" -> Operation.INSERT;
                        case "update" -> Operation.UPDATE;
                        case "delete" -> Operation.DELETE;
                        default ->
                            throw new InvalidInputException(
                                    "The operation '" + name + "' is unknown.",
                                    "List some of insert, update and delete, with commas between them.");
                    });
        }
        return kept;
    }

    /** Those of the transforms, which follow the filters. */
    List<Step> steps() {
        return steps;
    }

    @Nullable
    Expression where() {
        return where;
    }

    /** Whether it has no filter, whatever steps it has. */
    boolean passesAll() {
        return operations.size() == Operation.values().length
                && where == null
                && Stream.of(expressions, queries, columnLists, masks).allMatch(List::isEmpty);
    }

    Set<Operation> operations() {
        return operations;
    }

    List<RegularCondition> expressions() {
        return expressions;
    }

    List<SqlCondition> queries() {
        return queries;
    }

    /** A column stays if every list has it. */
    List<List<String>> columnLists() {
        return columnLists;
    }

    List<Mask> masks() {
        return masks;
    }

    List<String> routing() {
        return routing;
    }

    /** Throws {@link InvalidInputException} if a mask needs a key that the options lack. */
    FilterSet requireKey() {
        if (hashKey.isEmpty() && masks.stream().anyMatch(mask -> mask.style() == Mask.Style.HASH)) {
            throw new InvalidInputException("The mask hash has no key here.", "Write it in the job's field filters.");
        }
        return this;
    }
}
