package io.duckula.elasticsearch;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.SpecTextException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Column;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Row;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.change.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How the rows of one table become the documents of one concrete index.
 *
 * @param index the concrete index
 * @param routedBy the columns of the foreign key of a child, or those of the {@code routing}
 */
record DocumentLayout(
        String index,
        String writeName,
        int shards,
        boolean versioned,
        @Nullable Relation relation,
        List<Integer> key,
        List<Integer> routedBy,
        @Nullable Template routing,
        DocumentIds ids,
        DocumentIds parentIds,
        DocumentWriter documents) {

    /** Lays a table out. */
    static DocumentLayout of(
            Table table,
            SearchRule rule,
            ConcreteIndex live,
            @Nullable Relation relation,
            DocumentWriter documents,
            String instance) {
        boolean child = relation != null && relation.isChild();
        String before = live.documentId().before(table, instance);
        String after = live.documentId().after(table, instance);
        DocumentIds parentIds =
                new DocumentIds("", before, after, relation == null ? List.of() : relation.childPrefixes());
        DocumentIds ids = relation != null && child
                ? new DocumentIds(Relation.tableOf(relation.name()) + ":", before, after, List.of())
                : parentIds;
        Template routing = routing(table, rule, relation != null, instance);
        return new DocumentLayout(
                live.name(),
                live.writeName(),
                live.shards(),
                rule.versioned(),
                relation,
                key(table, rule, child),
                routing != null
                        ? routing.columnsOf(table)
                        : relation == null ? List.of() : columns(table, relation.foreignKey(), "foreign key"),
                routing,
                ids,
                parentIds,
                documents);
    }

    /** Null unless the rule has one. Throws {@link FatalException} if it does not fit. */
    static @Nullable Template routing(Table table, SearchRule rule, boolean inJoin, String instance) {
        Template written = rule.routing();
        if (written == null) {
            return null;
        }
        if (inJoin) {
            throw new SpecTextException(
                    "rules",
                    written.toString(),
                    0,
                    "The index " + rule.index() + " has a join, whose children are routed by their parents.",
                    "Remove the item routing, or embed the children in place of the join.");
        }
        Template routing = written.forTable(table.database(), table.name(), instance, name -> name);
        routing.columnsOf(table);
        return routing;
    }

    /** One rule covers a parent and its children, so a child that lacks the rule's key keeps its own. */
    static List<Integer> key(Table table, SearchRule rule, boolean child) {
        if (!rule.key().isEmpty() && (!child || rule.key().stream().allMatch(name -> table.indexOf(name) >= 0))) {
            return columns(table, rule.key(), "rule's key");
        }
        if (table.key().isEmpty()) {
            throw new FatalException(
                    SearchCodes.COLUMNS,
                    table.qualifiedName() + " has no primary key, so its rows have no ids.",
                    "Add a primary key, or name unique columns in the rule's item key.");
        }
        return table.key();
    }

    static List<Integer> columns(Table table, List<String> names, String role) {
        for (String name : names) {
            if (table.indexOf(name) < 0) {
                throw new FatalException(
                        SearchCodes.COLUMNS,
                        table.qualifiedName() + " has no column '" + name + "', which is the " + role + ".",
                        "Name a column that it has.");
            }
        }
        return names.stream().map(table::indexOf).toList();
    }

    /** The field of each column. Throws {@link FatalException} if two would share one. */
    static List<String> fieldNames(Table table, @Nullable String joinField) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = new ArrayList<>();
        for (Column column : table.columns()) {
            String name = FieldNames.of(column.name());
            if (!seen.add(name) || name.equals(joinField)) {
                throw new FatalException(
                        SearchCodes.COLUMNS,
                        "The column '" + column.name() + "' of " + table.qualifiedName() + " needs the field " + name
                                + ", which is taken.",
                        "Rename the column.");
            }
            names.add(name);
        }
        return names;
    }

    Location location() {
        return Location.of(ids.area(index), key);
    }

    /** The version to write under. */
    long version(long version) {
        return versioned ? version : Change.NO_VERSION;
    }

    /** Null if a column of the key is NULL. Throws {@link BadRowException} if one is absent. */
    @Nullable
    String id(Row row) {
        List<String> values = values(row, key);
        return values == null ? null : ids.of(values);
    }

    /** Null for a row without an id, or without a value for its routing. The server wants a parent for every child, so one whose foreign key is NULL names itself. No
     * parent can have that id. */
    @Nullable
    DocumentAddress address(Row row) {
        String id = id(row);
        if (id == null || (routing == null && routedBy.isEmpty())) {
            return id == null ? null : new DocumentAddress(id, null);
        }
        List<String> parent = values(row, routedBy);
        if (routing != null) {
            // The server takes an empty routing for none, and a search takes one with a comma for several.
            return parent == null || parent.stream().anyMatch(value -> value.isBlank() || value.contains(","))
                    ? null
                    : new DocumentAddress(id, routing.fill(row, routedBy, value -> value));
        }
        return new DocumentAddress(id, parent == null ? id : parentIds.of(parent));
    }

    /** Whether the image leaves open where the row is routed. */
    boolean hidesRouting(@Nullable Row row) {
        return !routedBy.isEmpty() && (row == null || !routedBy.stream().allMatch(row::isPresent));
    }

    /** Whether the old image has a key or a routing that the new one has not. */
    boolean moves(Row before, Row after) {
        return (differ(before, after, key) || differ(before, after, routedBy))
                && key.stream().allMatch(before::isPresent);
    }

    private static boolean differ(Row before, Row after, List<Integer> columns) {
        for (int column : columns) {
            if (before.isPresent(column) && !before.sameValue(column, after)) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable List<String> values(Row row, List<Integer> columns) {
        List<String> values = new ArrayList<>(columns.size());
        for (int column : columns) {
            if (!row.isPresent(column)) {
                throw new BadRowException(
                        SearchCodes.BAD_ROW,
                        "The row lacks the column '" + row.table().columnName(column)
                                + "', which says where its document is.",
                        "Have the source send whole rows, and do not filter that column out.");
            }
            if (!row.hasValue(column)) {
                return null;
            }
            values.add(row.text(column).concat(Dates.repeatedHourMark(row, column)));
        }
        return values;
    }
}
