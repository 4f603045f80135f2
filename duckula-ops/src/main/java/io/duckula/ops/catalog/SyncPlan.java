package io.duckula.ops.catalog;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.SpecText;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The specs of a new sync: a task, which first loads the rows that exist, and any indexes.
 *
 * @param name the task's id, from which the others' are made
 */
public record SyncPlan(String name, String instance, String middleware, Shape shape, List<Pick> picks) {

    /** Leaves room in an id for what is appended. */
    private static final int LONGEST_NAME = 40;

    private static final int LONGEST_SUFFIX = 20;

    /** Where the rules send the tables. */
    public enum Shape {
        /** An index for each table that is no child. */
        INDEXES,
        /** One topic, named as the sync is. */
        TOPIC,
        /** Wherever the target puts a table by default. */
        DEFAULTS
    }

    /**
     * One table.
     *
     * @param parent the table whose join index it belongs to, or null
     * @param foreignKey its columns that hold the parent's key, with commas
     */
    public record Pick(TableName table, @Nullable TableName parent, String foreignKey) {}

    /** Throws {@link InvalidInputException} unless there are tables, and each child's parent is among them and no child. */
    public SyncPlan {
        picks = List.copyOf(picks);
        if (picks.isEmpty()) {
            throw new InvalidInputException("No table is chosen.", "Tick at least one.");
        }
        for (Pick pick : picks) {
            if (pick.parent() != null && !picks.contains(new Pick(pick.parent(), null, ""))) {
                throw new InvalidInputException(
                        pick.table() + " cannot be a child of " + pick.parent() + ": a join has two levels.",
                        "Give " + pick.parent() + " an index of its own, or choose another parent.");
            }
        }
    }

    /**
     * Returns a name that suits every kind of target.
     *
     * @throws InvalidInputException if it does not
     */
    public static String checkName(String name) {
        if (!name.matches("[a-z0-9][a-z0-9_-]{0," + (LONGEST_NAME - 1) + "}")) {
            throw new InvalidInputException(
                    "This name cannot be given to an index or a topic.",
                    "Use up to " + LONGEST_NAME + " of a-z, 0-9, '_' and '-', starting with a letter or a digit.");
        }
        return name;
    }

    /** A name made from a table's, which no stored task or index has yet. */
    public static String suggestName(TableName table, Set<SpecKey> stored) {
        String stem = slug(table.table(), LONGEST_NAME - 4, "sync");
        String name = stem;
        for (int number = 2; isTaken(name, stored); number++) {
            name = stem + "-" + number;
        }
        return name;
    }

    private static boolean isTaken(String name, Set<SpecKey> stored) {
        return stored.contains(new SpecKey(Kind.TASK, name)) || stored.contains(new SpecKey(Kind.INDEX, name));
    }

    public SpecKey task() {
        return new SpecKey(Kind.TASK, name);
    }

    /** The indexes and the task. */
    public List<SpecDocument> documents() {
        List<SpecDocument> documents = new ArrayList<>();
        List<String> rules = new ArrayList<>();
        if (shape == Shape.INDEXES) {
            List<Pick> roots =
                    picks.stream().filter(pick -> pick.parent() == null).toList();
            Set<String> ids = new HashSet<>();
            for (Pick root : roots) {
                String id = roots.size() == 1
                        ? name
                        : unique(name + "-" + slug(root.table().table(), LONGEST_SUFFIX, "table"), ids);
                List<Pick> family = new ArrayList<>(List.of(root));
                picks.stream()
                        .filter(pick -> root.table().equals(pick.parent()))
                        .forEach(family::add);
                documents.add(index(id, family));
                rules.addAll(rules(family, "{'index':'" + id + "'}"));
            }
        } else {
            rules.addAll(rules(picks, shape == Shape.TOPIC ? "{'topic':'" + name + "'}" : "{}"));
        }
        Map<String, Object> task = new LinkedHashMap<>();
        task.put("instance", instance);
        task.put("middleware", middleware);
        task.put("rules", String.join(" & ", rules));
        if (shape == Shape.TOPIC) {
            task.put("snapshot", "initial");
        }
        documents.add(new SpecDocument(task(), task));

        return documents;
    }

    public SpecText text() {
        return new SpecText(name, documents().stream().map(SpecDocument::toYaml).collect(Collectors.joining("---\n")));
    }

    private SpecDocument index(String id, List<Pick> family) {
        Set<String> names = new HashSet<>();
        List<Map<String, Object>> parts =
                family.stream().map(pick -> part(pick, names)).toList();
        Map<String, Object> members = new LinkedHashMap<>();
        members.put("middleware", middleware);
        members.put("instance", instance);
        members.putAll(parts.get(0));
        if (parts.size() > 1) {
            members.put("children", parts.subList(1, parts.size()));
        }
        return new SpecDocument(new SpecKey(Kind.INDEX, id), members);
    }

    private static Map<String, Object> part(Pick pick, Set<String> names) {
        String table = literal(pick.table().table());
        String name = unique(pick.table().table().replaceAll("[^\\p{L}\\p{N}_-]", "_"), names);
        Map<String, Object> part = new LinkedHashMap<>();
        part.put("table", literal(pick.table().database()) + "." + table);
        if (!name.equals(table)) {
            part.put("name", name);
        }
        if (pick.parent() != null) {
            part.put("foreignKey", pick.foreignKey());
        }
        return part;
    }

    private static List<String> rules(List<Pick> picks, String items) {
        Map<String, List<String>> tables = new LinkedHashMap<>();
        picks.forEach(pick -> tables.computeIfAbsent(literal(pick.table().database()), unused -> new ArrayList<>())
                .add(literal(pick.table().table())));
        return tables.entrySet().stream()
                .map(database -> database.getKey() + "`" + String.join("|", database.getValue()) + "`" + items)
                .toList();
    }

    /** A pattern that matches this name and no other. A final underscore would also match shards. */
    static String literal(String name) {
        IntFunction<String> escaped = point -> Character.isLetterOrDigit(point) || point == '_' || point == '-'
                ? Character.toString(point)
                : String.format(Locale.ROOT, point < 0x100 ? "\\x%02x" : "\\x{%x}", point);
        return name.codePoints().mapToObj(escaped).collect(Collectors.joining()).replaceFirst("_$", "\\\\x5f");
    }

    private static String slug(String text, int longest, String fallback) {
        String slug =
                text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]+", "-").replaceAll("^[-_]+|-$", "");
        return slug.isEmpty() ? fallback : slug.substring(0, Math.min(longest, slug.length()));
    }

    private static String unique(String wanted, Set<String> taken) {
        String name = wanted;
        for (int number = 2; !taken.add(name.toLowerCase(Locale.ROOT)); number++) {
            name = wanted + number;
        }
        return name;
    }
}
