package io.duckula.ops.form;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A spec's members, changed by paths such as {@code tls.mode}. A format is always held as a mapping with its name. */
final class MemberTree {

    private static final List<String> FORMATS = List.of("serializer", "targetSerializer");

    private final Map<String, Object> members;

    MemberTree(Map<String, Object> members) {
        this.members = new LinkedHashMap<>(members);
        FORMATS.forEach(format -> this.members.computeIfPresent(
                format, (name, value) -> value instanceof String ? Map.of("name", value) : value));
    }

    @Nullable
    Object get(String path) {
        String[] names = path.split("\\.", 2);
        Object value = members.get(names[0]);
        return names.length == 1 ? value : value instanceof Map<?, ?> section ? section.get(names[1]) : null;
    }

    /** Null removes the member, and with it a mapping that has no other. */
    void set(String path, @Nullable Object value) {
        String[] names = path.split("\\.", 2);
        Object whole = value;
        if (names.length > 1) {
            Map<Object, Object> section = new LinkedHashMap<>();
            if (members.get(names[0]) instanceof Map<?, ?> others) {
                section.putAll(others);
            }
            section.compute(names[1], (name, old) -> value);
            whole = section.isEmpty() ? null : section;
        }
        if (whole == null) {
            members.remove(names[0]);
        } else {
            members.put(names[0], whole);
        }
    }

    /** With a format that has no options as its name alone. */
    Map<String, Object> members() {
        Map<String, Object> written = new LinkedHashMap<>(members);
        FORMATS.forEach(format -> written.computeIfPresent(
                format,
                (name, value) -> value instanceof Map<?, ?> map && map.size() == 1 && map.containsKey("name")
                        ? map.get("name")
                        : value));
        return written;
    }
}
