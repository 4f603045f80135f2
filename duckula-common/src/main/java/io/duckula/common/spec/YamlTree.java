package io.duckula.common.spec;

import static java.util.Objects.requireNonNull;

import io.duckula.common.secret.Secret;
import io.duckula.plugin.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** YAML to and from maps, lists and texts, read as specs are, for an editor that works on parts of a spec. */
public final class YamlTree {

    private YamlTree() {}

    /**
     * The members of a text; none if it is blank.
     *
     * @param name what errors call the text
     * @throws InvalidInputException unless it is one mapping
     */
    public static Map<String, Object> read(String name, String text) {
        YamlReader yaml = new YamlReader(name, text);
        YamlNode document = nextWithContent(yaml);
        if (document == null) {
            return new LinkedHashMap<>();
        }
        if (!(document instanceof YamlNode.Mapping mapping) || nextWithContent(yaml) != null) {
            throw new InvalidInputException(
                    name + ": This is not a set of fields.",
                    "Write one NAME: VALUE a line, with an ASCII colon and a space after it.");
        }
        return members(name, mapping);
    }

    /** The items of the list member {@code name}, from a text that has them with or without that name before them. */
    public static List<?> readList(String name, String text) {
        YamlReader yaml = new YamlReader(name, text);
        YamlNode document = nextWithContent(yaml);
        if (document == null) {
            return List.of();
        }
        if (document instanceof YamlNode.Scalar || nextWithContent(yaml) != null) {
            throw new InvalidInputException(
                    name + ": This is not a list.", "Begin each entry with a dash and a space.");
        }
        Object value = value(name, document);
        Object items = value instanceof Map<?, ?> members && members.size() == 1 && members.containsKey(name)
                ? members.get(name)
                : value;
        return items instanceof List<?> list ? list : List.of(requireNonNull(items));
    }

    /** Text that {@link #readList} turns into the same items. */
    public static String writeList(List<?> items) {
        return YamlWriter.write(Map.of("items", items))
                        .substring("items:".length())
                        .stripTrailing()
                        .stripIndent()
                        .strip()
                + "\n";
    }

    private static @Nullable YamlNode nextWithContent(YamlReader yaml) {
        YamlNode document = yaml.next();
        while (document instanceof YamlNode.Scalar scalar && scalar.isNull()) {
            document = yaml.next();
        }
        return document;
    }

    private static Map<String, Object> members(String name, YamlNode.Mapping mapping) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (YamlNode.Entry entry : mapping.entries()) {
            // The member is not named, because it may be the second half of a password with a comma in it.
            String place = name + ":" + entry.line() + ": ";
            if (entry.value() instanceof YamlNode.Scalar scalar && scalar.isEmpty()) {
                throw new InvalidInputException(place + "A field has no value.", "Give it one, or remove it.");
            }
            boolean unset = entry.value() instanceof YamlNode.Scalar scalar
                    && scalar.isNull()
                    && !Secret.isSecretName(entry.name());
            if (!unset && members.put(entry.name(), value(name, entry.value())) != null) {
                throw new InvalidInputException(place + "A field is given twice.", "Remove one of them.");
            }
        }
        return members;
    }

    private static Object value(String name, YamlNode node) {
        if (node instanceof YamlNode.Mapping mapping) {
            return members(name, mapping);
        }
        return node instanceof YamlNode.Sequence list
                ? list.items().stream().map(item -> value(name, item)).toList()
                : ((YamlNode.Scalar) node).text();
    }

    /** Text that {@link #read} turns into the same members. */
    public static String write(Map<String, Object> members) {
        return members.isEmpty() ? "" : YamlWriter.write(members);
    }

    /** The innermost member that begins on each line of a well-formed text, such as {@code children.0.table}. */
    public static NavigableMap<Integer, String> membersByLine(String text) {
        NavigableMap<Integer, String> members = new TreeMap<>();
        if (new YamlReader("", text).next() instanceof YamlNode.Mapping mapping) {
            collect("", mapping, members);
        }
        return members;
    }

    private static void collect(String prefix, YamlNode node, Map<Integer, String> members) {
        if (node instanceof YamlNode.Mapping mapping) {
            for (YamlNode.Entry entry : mapping.entries()) {
                members.put(entry.line(), prefix + entry.name());
                collect(prefix + entry.name() + ".", entry.value(), members);
            }
        } else if (node instanceof YamlNode.Sequence list) {
            for (int index = 0; index < list.items().size(); index++) {
                collect(prefix + index + ".", list.items().get(index), members);
            }
        }
    }
}
