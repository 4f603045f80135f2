package io.duckula.common.spec;

import io.duckula.common.secret.Secret;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.YamlNode.Entry;
import io.duckula.common.spec.YamlNode.Mapping;
import io.duckula.common.spec.YamlNode.Scalar;
import io.duckula.common.spec.YamlNode.Sequence;
import io.duckula.common.text.UserInput;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads members whose names only a plugin knows. Any of them may hold a secret. */
final class PluginFields {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_./-]{1,200}");

    private final Map<String, String> usual = new HashMap<>();
    private final Set<String> seen = new HashSet<>();
    private final String prefix;
    private final ParseContext reading;
    private final Map<String, Secret> settings = new LinkedHashMap<>();

    PluginFields(List<String> usualNames, String prefix, ParseContext reading) {
        this.prefix = prefix;
        this.reading = reading;
        for (String name : usualNames) {
            String section = name.replaceFirst("\\..*", "");
            usual.put(UserInput.fold(section), section);
            usual.put(UserInput.fold(name), name);
        }
    }

    /** One setting, or null if it is unset or faulty. A list of texts becomes one text with commas. */
    static @Nullable Secret setting(String name, Entry entry, ParseContext reading) {
        boolean secret = Secret.isSecretName(name);
        if (!secret
                && entry.value() instanceof Sequence list
                && list.items().stream().allMatch(Scalar.class::isInstance)) {
            return reading.secret(
                    name,
                    list.items().stream().map(item -> ((Scalar) item).text()).collect(Collectors.joining(",")));
        }
        if (!(entry.value() instanceof Scalar scalar)) {
            reading.refuse(entry.line(), "The field " + name + " must be text.", "Put its value in single quotes.");
            return null;
        }
        if (secret && scalar.isEmpty()) {
            reading.refuse(
                    entry.line(),
                    "The field " + name + " has no value; in YAML, # starts a comment.",
                    "Put the value in single quotes, or write '' for an empty one.");
            return null;
        }
        String trimmed = UserInput.trim(scalar.text());
        if (Secrets.hasMistypedReference(trimmed)) {
            reading.refuse(
                    entry.line(),
                    "The field " + name + " looks like a reference, but is none.",
                    "Write ${env:NAME} or ${file:PATH}, with ASCII braces and colon.");
            return null;
        }
        if (secret) {
            return reading.secret(name, Secrets.isReference(trimmed) ? trimmed : scalar.text());
        }
        return scalar.isNull() ? null : reading.secret(name, trimmed);
    }

    /** Returns the entries as a tree of maps and {@link Secret}s. */
    Map<String, Object> read(List<Entry> entries) {
        return read(entries, "");
    }

    /** What was read, with nested names joined by dots. */
    Map<String, Secret> settings() {
        return Collections.unmodifiableMap(settings);
    }

    private Map<String, Object> read(List<Entry> entries, String section) {
        Map<String, Object> tree = new LinkedHashMap<>();
        for (Entry entry : entries) {
            String name = usual.getOrDefault(UserInput.fold(section + entry.name()), section + entry.name());
            if (!NAME.matcher(entry.name()).matches() || !name.startsWith(section)) {
                reading.refuse(
                        entry.line(),
                        "The name of a field is malformed.",
                        "Write NAME: VALUE, with a space after the colon.");
            } else if (reading.members().contains(prefix + name) || !seen.add(name.toLowerCase(Locale.ROOT))) {
                reading.refuse(entry.line(), "The field " + prefix + name + " is given twice.", "Remove one of them.");
            } else if (entry.value() instanceof Scalar scalar && scalar.isEmpty() && !usual.containsValue(name)) {
                // It is not named, because it may be the second half of a password with a comma in it.
                reading.refuse(
                        entry.line(),
                        "A field has no value.",
                        "Write '' for an empty one, and put a value with a comma or a # in single quotes.");
            } else {
                reading.note(prefix + name, entry.line());
                Optional.ofNullable(value(name, entry))
                        .ifPresent(value -> tree.put(name.substring(section.length()), value));
            }
        }
        return tree;
    }

    private @Nullable Object value(String name, Entry entry) {
        if (entry.value() instanceof Mapping mapping && !name.equals("password")) {
            return read(mapping.entries(), name + ".");
        }
        Secret setting = setting(prefix + name, entry, reading);
        if (setting != null) {
            settings.put(name, setting);
        }
        return setting;
    }
}
