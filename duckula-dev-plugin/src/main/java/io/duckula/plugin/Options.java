package io.duckula.plugin;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A plugin's settings. Nested spec members are flattened with dots, as in {@code tls.ca} and
 * {@code properties.linger.ms}. Values may be secrets: never log them.
 */
public interface Options {
    /** Options holding a copy of the given entries. */
    static Options of(Map<String, String> entries) {
        return new MapOptions(entries);
    }

    /** Every key, in the order written. */
    Set<String> keys();

    /** The value of a key, or null if it is not set. */
    @Nullable
    String get(String key);

    /** The entries under {@code name.}, with that prefix removed. */
    default Map<String, String> section(String name) {
        String prefix = name + ".";
        Map<String, String> section = new LinkedHashMap<>();
        for (String key : keys()) {
            String value = key.startsWith(prefix) ? get(key) : null;
            if (value != null) {
                section.put(key.substring(prefix.length()), value);
            }
        }
        return section;
    }

    /**
     * These options with each key that is another {@linkplain Spelling#fold spelling} of one of the names, such as
     * {@code api_key} for {@code apiKey}, under that name. Other keys stay as they are, and so does a second spelling of
     * the same name, which then counts as unknown.
     */
    default Options spelledAs(Collection<String> names) {
        Map<String, String> free = new HashMap<>();
        names.stream().filter(name -> get(name) == null).forEach(name -> free.put(Spelling.fold(name), name));
        Map<String, String> entries = new LinkedHashMap<>();
        for (String key : keys()) {
            String value = get(key);
            if (value != null) {
                entries.put(Objects.requireNonNullElse(free.remove(Spelling.fold(key)), key), value);
            }
        }
        return of(entries);
    }

    /**
     * An option that is {@code true} or {@code false}, in any letter case, or else {@code yes}, {@code no}, {@code on} or {@code off}.
     *
     * @throws OptionException if it is set to anything else
     */
    default boolean flag(String key, boolean otherwise) {
        String value = get(key);
        return value == null
                ? otherwise
                : switch (Spelling.fold(value)) {
                    case "true", "yes", "on" -> true;
                    case "false", "no", "off" -> false;
                    default ->
                        throw new OptionException(
                                key, "The option " + key + " is neither true nor false.", "Write one of the two.");
                };
    }
}
