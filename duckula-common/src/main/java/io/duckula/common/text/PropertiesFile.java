package io.duckula.common.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file that {@link Properties} has parsed. Keys match in any spelling, and an empty value or {@code null} means unset.
 * A file that does not exist sets nothing. Comments, and values that nobody asks for, may be in any encoding.
 */
public final class PropertiesFile {
    /** Matches "KEY VALUE" where {@link Properties} took a full-width separator or indent for part of the text. */
    private static final Pattern MISSPLIT = Pattern.compile(" \\w|[\\w.-]++\\h*+[＝：]");

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"|'[^']*+'");
    private static final Pattern AMBIGUOUS = Pattern.compile("^#|\\h#|^['\"].*#|^[“”‘’].*[“”‘’]$");

    /** Stands for the entry with a malformed Unicode escape, at which {@link Properties} stops. */
    private static final String MALFORMED = "\0";

    private final String name;
    private final String text;
    private final List<Entry> entries;

    private record Entry(int index, String key, String value) {}

    private PropertiesFile(String name, String text) {
        this.name = name;
        this.text = text;
        this.entries = load(text);
        refuseAny(
                entry -> entry.key().equals(MALFORMED),
                "There is a backslash and u without four hexadecimal digits after them.",
                "Write each backslash twice.");
    }

    /** Parses a text exactly as {@link Properties} does; errors call it by the given name. */
    public static PropertiesFile parse(String name, String text) {
        return new PropertiesFile(name, text);
    }

    /** Reads a file as duckula 2 did: a {@code #} is part of its value, and the last value of a key counts. */
    public static PropertiesFile readOriginal(Path file) {
        byte[] bytes = Files.notExists(file) ? new byte[0] : TextFiles.readBytes(file, TextFiles.MAX_BYTES);
        PropertiesFile read = parse(file.toString(), new String(bytes, UTF_8));
        read.refuseAny(
                entry -> MISSPLIT.matcher(entry.key() + " " + entry.value()).lookingAt(),
                "The line has a full-width = or :, or does not start with its key.",
                "Write KEY=VALUE with an ASCII = and no indent.");
        return read;
    }

    /**
     * Reads one of duckula's own files.
     *
     * @throws InvalidInputException if it gives a key two values, or a value may end in a comment
     */
    public static PropertiesFile read(Path file) {
        PropertiesFile read = readOriginal(file);
        read.refuseAny(
                entry -> AMBIGUOUS.matcher(entry.value()).find()
                        && !QUOTED.matcher(entry.value()).matches(),
                "The value has a # or curly quotes, which may or may not be part of it.",
                "Give a comment a line of its own, or put the value itself in straight quotes.");
        Map<String, Entry> seen = new HashMap<>();
        for (Entry entry : read.entries) {
            Entry earlier = seen.put(UserInput.fold(entry.key()), entry);
            if (earlier != null
                    && setting(earlier.value()) != null
                    && !Objects.equals(setting(earlier.value()), setting(entry.value()))) {
                throw read.refuse(
                        entry,
                        "The key " + UserInput.quote(entry.key()) + " has another value on line " + read.lineOf(earlier)
                                + ".",
                        "Remove one of them.");
            }
        }
        return read;
    }

    /**
     * This file, once it is known to have no other keys than these.
     *
     * @param ignored keys that are accepted too, but never suggested
     * @throws InvalidInputException with the line of the first other key, and the nearest known one
     */
    public PropertiesFile only(Collection<String> known, String... ignored) {
        List<String> accepted = Stream.concat(known.stream(), Stream.of(ignored))
                .map(UserInput::fold)
                .toList();
        for (Entry entry : entries) {
            String key = UserInput.fold(entry.key());
            if (!accepted.contains(key) && !(key + entry.value()).isEmpty()) {
                String nearest = known.stream()
                        .filter(each -> UserInput.fold(each).endsWith("." + key))
                        .findFirst()
                        .orElseGet(() -> UserInput.nearest(key, known));
                // A word alone on its line may be a password that was wrapped.
                String shown =
                        nearest == null && entry.value().isEmpty() ? "without a value" : UserInput.quote(entry.key());
                throw refuse(
                        entry,
                        "The key " + shown + " is unknown.",
                        nearest == null
                                ? "Remove the line. " + UserInput.suggest(key, known)
                                : "Did you mean '" + nearest + "'? If not, remove the line.");
            }
        }
        return this;
    }

    /** The value of a key, or null if it is unset. Its exact spelling wins over others. */
    public @Nullable String get(String key) {
        String folded = UserInput.fold(key);
        Entry found = null;
        for (Entry entry : entries) {
            boolean other = UserInput.fold(entry.key()).equals(folded)
                    && (found == null
                            || setting(found.value()) == null
                            || !found.key().equals(key));
            found = entry.key().equals(key) || other ? entry : found;
        }
        return found == null ? null : setting(value(found));
    }

    /** The keys that start with the prefix and are set, each without it, and their values. */
    public Map<String, String> section(String prefix) {
        Map<String, String> section = new TreeMap<>();
        for (Entry entry : entries) {
            if (entry.key().regionMatches(true, 0, prefix, 0, prefix.length())) {
                section.compute(entry.key().substring(prefix.length()), (key, earlier) -> setting(value(entry)));
            }
        }
        return section;
    }

    /** Converts every key and its value, in the order written and with repeated keys. Quotes stay in the values. */
    public <T> List<T> map(BiFunction<String, String, T> converter) {
        return entries.stream()
                .map(entry -> converter.apply(entry.key(), value(entry)))
                .toList();
    }

    /** A value from a file or a variable without surrounding blanks and quotes, or null if it means unset. */
    public static @Nullable String setting(@Nullable String written) {
        String value = written == null ? "" : UserInput.unquote(written);
        return value.isEmpty() || value.equalsIgnoreCase("null") ? null : value;
    }

    private String value(Entry entry) {
        if ((entry.key() + entry.value()).contains("\ufffd")) {
            throw refuse(entry, "The line is not UTF-8; it may be GBK or Windows-1252.", "Save the file as UTF-8.");
        }
        return entry.value();
    }

    private static List<Entry> load(String text) {
        List<Entry> entries = new ArrayList<>();
        // The map itself would lose the order of the entries, and all but the last value of a key.
        Properties collector = new Properties() {
            @Override
            public synchronized Object put(Object key, Object value) {
                entries.add(new Entry(entries.size(), UserInput.trim((String) key), UserInput.trim((String) value)));
                return value;
            }
        };
        try {
            collector.load(new StringReader(text));
        } catch (IOException | IllegalArgumentException e) {
            collector.put(MALFORMED, "");
        }
        return entries;
    }

    /** {@link Properties} reports no lines, so this searches for the fewest lines that hold the entry. */
    private int lineOf(Entry entry) {
        List<String> lines = text.lines().toList();
        int low = 1;
        int high = lines.size();
        while (low < high) {
            int middle = (low + high) / 2;
            if (load(String.join("\n", lines.subList(0, middle))).size() > entry.index()) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private void refuseAny(Predicate<Entry> faulty, String problem, String cure) {
        entries.stream().filter(faulty).findFirst().ifPresent(entry -> {
            throw refuse(entry, problem, cure);
        });
    }

    private InvalidInputException refuse(Entry entry, String problem, String cure) {
        return new InvalidInputException(name + ":" + lineOf(entry) + ": " + problem, cure);
    }
}
