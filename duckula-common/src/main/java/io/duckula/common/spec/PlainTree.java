package io.duckula.common.spec;

import io.duckula.common.spec.YamlNode.Entry;
import io.duckula.common.spec.YamlNode.Mapping;
import io.duckula.common.spec.YamlNode.Scalar;
import io.duckula.common.spec.YamlNode.Sequence;
import io.duckula.common.text.UserInput;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a member whose shape only the target knows, such as an index's settings. Names and texts stay as written. */
final class PlainTree {
    private PlainTree() {}

    static Map<String, Object> read(Mapping mapping, String path, ParseContext reading) {
        Map<String, Object> tree = new LinkedHashMap<>();
        for (Entry entry : mapping.entries()) {
            String name = path + "." + entry.name();
            if (entry.value() instanceof Scalar scalar && scalar.isEmpty()) {
                reading.refuse(
                        entry.line(),
                        "The field " + UserInput.quote(name) + " has no value.",
                        "Give it one, or remove it.");
            } else if (tree.put(entry.name(), value(entry.value(), name, reading)) != null) {
                reading.refuse(
                        entry.line(), "The field " + UserInput.quote(name) + " is given twice.", "Remove one of them.");
            }
        }
        return Collections.unmodifiableMap(tree);
    }

    private static Object value(YamlNode node, String path, ParseContext reading) {
        if (node instanceof Mapping mapping) {
            return read(mapping, path, reading);
        }
        return node instanceof Sequence list
                ? list.items().stream().map(item -> value(item, path, reading)).toList()
                : ((Scalar) node).text();
    }
}
