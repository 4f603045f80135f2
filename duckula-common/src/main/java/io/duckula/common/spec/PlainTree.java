package io.duckula.common.spec;

import io.duckula.common.spec.Node.Entry;
import io.duckula.common.spec.Node.Mapping;
import io.duckula.common.spec.Node.Scalar;
import io.duckula.common.spec.Node.Sequence;
import io.duckula.common.text.Typed;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads a member whose shape only the target knows, such as an index's settings. Names and texts stay as written. */
final class PlainTree {
    private PlainTree() {}

    static Map<String, Object> read(Mapping mapping, String path, Reading reading) {
        Map<String, Object> tree = new LinkedHashMap<>();
        for (Entry entry : mapping.entries()) {
            String name = path + "." + entry.name();
            if (entry.value() instanceof Scalar scalar && scalar.isEmpty()) {
                reading.refuse(
                        entry.line(),
                        "The member " + Typed.quote(name) + " has no value.",
                        "Give it one, or remove it.");
            } else if (tree.put(entry.name(), value(entry.value(), name, reading)) != null) {
                reading.refuse(
                        entry.line(), "The member " + Typed.quote(name) + " is given twice.", "Remove one of them.");
            }
        }
        return Collections.unmodifiableMap(tree);
    }

    private static Object value(Node node, String path, Reading reading) {
        if (node instanceof Mapping mapping) {
            return read(mapping, path, reading);
        }
        return node instanceof Sequence list
                ? list.items().stream().map(item -> value(item, path, reading)).toList()
                : ((Scalar) node).text();
    }
}
