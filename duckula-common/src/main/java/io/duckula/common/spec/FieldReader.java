package io.duckula.common.spec;

import io.duckula.common.JobCodes;
import io.duckula.common.rule.NameCase;
import io.duckula.common.rule.Rules;
import io.duckula.common.secret.Secret;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.YamlNode.Entry;
import io.duckula.common.spec.YamlNode.Mapping;
import io.duckula.common.spec.YamlNode.Scalar;
import io.duckula.common.spec.YamlNode.Sequence;
import io.duckula.common.text.TextFault;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the members of one mapping in a spec. Asking for a member declares it: it is matched in any spelling, checked,
 * and kept under the name asked for. An error is recorded and a placeholder returned, so that one pass finds every error.
 * A spec with errors is never used.
 */
final class FieldReader {
    private final ParseContext reading;
    private final String prefix;
    private final int line;
    private final Map<String, Entry> written = new LinkedHashMap<>();
    private final Set<String> declared = new LinkedHashSet<>();
    private final Set<String> missing = new LinkedHashSet<>();
    private final List<FieldReader> nested = new ArrayList<>();

    /** Texts, lists of texts, {@link Secret}s and maps of all these. */
    private final Map<String, Object> kept = new LinkedHashMap<>();

    FieldReader(Mapping mapping, String prefix, ParseContext reading) {
        this.reading = reading;
        this.prefix = prefix;
        this.line = mapping.line();
        for (Entry entry : mapping.entries()) {
            Entry earlier = written.putIfAbsent(UserInput.fold(entry.name()), entry);
            if (earlier != null) {
                reading.refuse(
                        entry.line(),
                        "The field " + UserInput.quote(prefix + entry.name()) + " was already given on line "
                                + earlier.line() + ".",
                        "Remove one of them, or put a line of --- between two specs.");
            }
        }
    }

    boolean has(String name) {
        return value(name) != null;
    }

    /** Those of all members, as they were written. */
    List<String> names() {
        return written.values().stream().map(Entry::name).toList();
    }

    boolean isMapping(String name) {
        return value(name) instanceof Mapping;
    }

    boolean isText(String name) {
        return value(name) instanceof Scalar;
    }

    /** Parses the text of a job's {@code rules}. Only a stored spec, which has no lines, may have removed items. */
    Rules rules(String text) {
        return FieldValues.rules(text, line == 0).withCase(nameCase());
    }

    NameCase nameCase() {
        return reading.nameCase();
    }

    /** Makes it a fault if the member is absent or empty. */
    FieldReader demand(String name) {
        YamlNode value = value(name);
        if (value == null || (value instanceof Sequence list && list.items().isEmpty())) {
            missing.add(name);
        }
        return this;
    }

    String required(String name) {
        return required(name, text -> text, "");
    }

    <T> T required(String name, Function<String, T> parser, T standIn) {
        return demand(name).optional(name, parser, standIn);
    }

    <T> T optional(String name, Function<String, T> parser, T fallback) {
        T value = optional(name, parser);
        return value == null ? fallback : value;
    }

    /** The member's value, or null. The parser gets trimmed text, and refuses with {@link InvalidInputException}. */
    <T> @Nullable T optional(String name, Function<String, T> parser) {
        YamlNode value = value(name);
        String text = value == null ? null : text(name, value);
        if (text == null) {
            return null;
        }
        kept.put(name, UserInput.trim(text));
        return parse(name, UserInput.trim(text), parser);
    }

    /** A list, or one text with commas between the items; empty if absent. */
    <T> List<T> list(String name, Function<String, T> parser) {
        YamlNode value = value(name);
        if (value == null) {
            return List.of();
        }
        List<String> texts = texts(name, value);
        kept.put(name, value instanceof Sequence ? texts : String.join(",", texts));
        Stream<String> items = value instanceof Sequence
                ? texts.stream()
                : texts.stream().flatMap(text -> Stream.of(text.split("[,，]", -1)));
        List<T> values = new ArrayList<>();
        for (String item : items.map(UserInput::trim).toList()) {
            if (item.isEmpty()) {
                refuse(name, "The field " + prefix + name + " has an empty item.", "Remove it.");
            } else {
                Optional.ofNullable(parse(name, item, parser)).ifPresent(values::add);
            }
        }
        return List.copyOf(values);
    }

    /** Lets a job's {@code rules} be written as a list, and each rule as a mapping. They are kept as one text. */
    FieldReader joiningRules() {
        String name = "rules";
        YamlNode given = value(name);
        if ((given instanceof Mapping ? new Sequence(List.of(given), given.line()) : given) instanceof Sequence list) {
            StringJoiner text = new StringJoiner(" & ");
            NavigableMap<Integer, Integer> lines = new TreeMap<>();
            for (YamlNode item : list.items()) {
                lines.put(text.length(), item.line());
                Optional.ofNullable(item instanceof Mapping rule ? RuleFields.toText(rule, reading) : text(name, item))
                        .map(UserInput::trim)
                        .ifPresent(text::add);
            }
            Scalar whole = new Scalar(text.toString(), false, list.line(), lines);
            written.computeIfPresent(
                    UserInput.fold(name), (folded, entry) -> new Entry(name, whole, entry.line(), entry.column()));
        }
        return this;
    }

    /** A member that is kept exactly as written, and stored encrypted. */
    @Nullable
    Secret secret(String name) {
        Entry entry = entry(name);
        Secret secret = entry == null ? null : PluginFields.setting(prefix + name, entry, reading);
        if (secret != null) {
            kept.put(name, secret);
        }
        return secret;
    }

    /** The members of a nested mapping; none if it is absent. */
    FieldReader mapping(String name) {
        Mapping given = mappingValue(name);
        Mapping mapping = given != null ? given : new Mapping(List.of(), line);
        FieldReader members = new FieldReader(mapping, prefix + name + ".", reading);
        nested.add(members);
        if (has(name)) {
            kept.put(name, members.kept);
        }
        return members;
    }

    /** The members of each mapping in a list; none if it is absent. One mapping counts as a list of one. */
    List<FieldReader> mappings(String name) {
        YamlNode value = value(name);
        if (value == null) {
            return List.of();
        }
        List<FieldReader> items = new ArrayList<>();
        for (YamlNode item : value instanceof Sequence list ? list.items() : List.of(value)) {
            if (item instanceof Mapping mapping) {
                items.add(new FieldReader(mapping, prefix + name + ".", reading));
            } else {
                refuse(
                        name,
                        "Each item of " + prefix + name + " must have fields of its own.",
                        "Write {NAME: VALUE, ...}.");
            }
        }
        nested.addAll(items);
        kept.put(name, items.stream().map(item -> item.kept).toList());
        return items;
    }

    /**
     * As {@link #mappings}, but each item is known by its number from 1, as in {@code filters.2}, and so has a line and
     * open members of its own.
     *
     * @param shorthand the member that an item stands for if it is only text; null if it must not be
     */
    List<FieldReader> numbered(String name, @Nullable String shorthand) {
        YamlNode value = value(name);
        if (value == null) {
            return List.of();
        }
        List<FieldReader> items = new ArrayList<>();
        for (YamlNode given : value instanceof Sequence list ? list.items() : List.of(value)) {
            String path = prefix + name + "." + (items.size() + 1);
            YamlNode item = given instanceof Scalar && shorthand != null
                    ? new Mapping(List.of(new Entry(shorthand, given, given.line())), given.line())
                    : given;
            if (item instanceof Mapping mapping) {
                reading.note(path, item.line());
                items.add(new FieldReader(mapping, path + ".", reading));
            } else {
                reading.refuse(
                        item.line(),
                        "Each item of " + prefix + name + " must have fields of its own.",
                        "Write {NAME: VALUE, ...}.");
            }
        }
        nested.addAll(items);
        kept.put(name, items.stream().map(item -> item.kept).toList());
        return items;
    }

    /** A mapping of any shape that holds no secret, as texts, lists and maps; empty if it is absent. */
    Map<String, Object> tree(String name) {
        Mapping mapping = mappingValue(name);
        if (mapping == null) {
            return Map.of();
        }
        Map<String, Object> tree = PlainTree.read(mapping, prefix + name, reading);
        kept.put(name, tree);
        return tree;
    }

    /** Null if the member is absent, or is refused for being no mapping. */
    private @Nullable Mapping mappingValue(String name) {
        if (has(name) && !isMapping(name)) {
            refuse(
                    name,
                    "The field " + prefix + name + " must have fields of its own.",
                    "Indent them on the lines below it.");
        }
        return value(name) instanceof Mapping mapping ? mapping : null;
    }

    /**
     * Every member not asked for so far, for a plugin to judge, with nested names joined by dots.
     *
     * @param usual the names that are recognised in any spelling; the others keep theirs
     */
    Map<String, Secret> rest(List<String> usual) {
        refuseMissingOrMisspelt();
        PluginFields open = new PluginFields(usual, prefix, reading);
        List<Entry> entries = undeclared();
        kept.putAll(open.read(entries));
        entries.forEach(entry -> declared.add(entry.name()));
        return open.settings();
    }

    void refuse(String name, String problem, String cure) {
        refuse(name, Finding.error(problem, cure));
    }

    private void refuse(String name, Finding fault) {
        Entry entry = written.get(UserInput.fold(name));
        reading.refuse(entry == null ? line : entry.line(), prefix + name, fault);
    }

    /** Refuses the members that are unknown or missing, and returns the others in the order declared. */
    Map<String, Object> finish() {
        for (Entry entry : undeclared()) {
            // A value that a comma has cut in two leaves its second half as a name without a value.
            boolean fragment = entry.value() instanceof Scalar scalar && scalar.isEmpty();
            String nearest = UserInput.nearest(entry.name(), declared);
            String name = fragment && nearest == null ? "without a value" : UserInput.quote(prefix + entry.name());
            reading.refuse(
                    entry.line(), "The field " + name + " is unknown.", UserInput.suggest(entry.name(), declared));
            missing.remove(nearest);
        }
        refuseMissing();
        nested.forEach(FieldReader::finish);
        return kept;
    }

    private void refuseMissing() {
        missing.forEach(name -> refuse(
                name,
                Finding.error(
                        JobCodes.MEMBER_MISSING, "The field " + prefix + name + " is missing or empty.", "Add it.")));
        missing.clear();
    }

    /** As {@link #refuseMissing}, when it is not known which other members belong; a misspelling is named as such. */
    void refuseMissingOrMisspelt() {
        for (Entry entry : undeclared()) {
            String nearest = UserInput.nearest(entry.name(), missing);
            if (nearest != null && missing.remove(nearest)) {
                refuse(
                        entry.name(),
                        "The field " + UserInput.quote(entry.name()) + " is unknown.",
                        "Did you mean '" + nearest + "'?");
            }
        }
        refuseMissing();
    }

    private List<Entry> undeclared() {
        Map<String, Entry> rest = new LinkedHashMap<>(written);
        declared.forEach(name -> rest.remove(UserInput.fold(name)));
        return List.copyOf(rest.values());
    }

    private @Nullable Entry entry(String name) {
        declared.add(name);
        Entry entry = written.get(UserInput.fold(name));
        if (entry != null) {
            reading.note(prefix + name, entry);
        }
        return entry;
    }

    private @Nullable YamlNode value(String name) {
        Entry entry = entry(name);
        return entry == null
                        || (entry.value() instanceof Scalar scalar
                                && (scalar.isNull()
                                        || UserInput.trim(scalar.text()).isEmpty()))
                ? null
                : entry.value();
    }

    private List<String> texts(String name, YamlNode value) {
        List<String> texts = new ArrayList<>();
        for (YamlNode item : value instanceof Sequence list ? list.items() : List.of(value)) {
            Optional.ofNullable(text(name, item)).map(UserInput::trim).ifPresent(texts::add);
        }
        return texts;
    }

    private @Nullable String text(String name, YamlNode value) {
        if (!(value instanceof Scalar scalar)) {
            refuse(
                    name,
                    "The field " + prefix + name + " has a list or a mapping where text belongs.",
                    "Write one value, in quotes if it starts with [ or { or has a colon and a space in it.");
            return null;
        }
        if (Secrets.isReference(UserInput.trim(scalar.text()))) {
            refuse(
                    name,
                    "The field " + prefix + name + " cannot come from a variable or a file.",
                    "Write the value itself; references are for passwords and the settings of a middleware.");
            return null;
        }
        return scalar.text();
    }

    private <T> @Nullable T parse(String name, String text, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (InvalidInputException e) {
            Map.Entry<Integer, Integer> start = e instanceof TextFault fault && value(name) instanceof Scalar scalar
                    ? scalar.lines().floorEntry(fault.offset())
                    : null;
            if (start == null) {
                refuse(name, e.problem(), e.cure());
            } else {
                reading.refuse(start.getValue(), e.problem(), e.cure());
            }
            return null;
        }
    }
}
