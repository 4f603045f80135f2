package io.duckula.common.text;

import io.duckula.plugin.InvalidInputException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A properties file whose keys are taken in any spelling, and in which an empty value or {@code null} means unset. A file
 * that does not exist sets nothing.
 */
public final class PropertiesFile {
    private static final Pattern QUOTED = Pattern.compile("(\"[^\"]*+\"|'[^']*+')\\h*+(?:#.*)?");
    private static final Pattern COMMENT = Pattern.compile("(?:^|\\h)#");
    private static final Pattern SECRET_KEY = Pattern.compile("(?i)(?:password|auth)$");
    private static final Pattern DOUBTFUL_SECRET = Pattern.compile("\\h#|^#\\h|^[“”‘’].*[“”‘’]$");

    private final List<PropertyLine> lines;

    private PropertiesFile(List<PropertyLine> lines) {
        this.lines = lines;
    }

    /**
     * Reads one of duckula's own files, in which a comment may follow a value.
     *
     * @throws InvalidInputException if it gives a key two values
     */
    public static PropertiesFile read(Path file) {
        List<PropertyLine> lines = PropertyLine.read(file).stream()
                .map(PropertiesFile::withoutComment)
                .toList();
        Map<String, PropertyLine> seen = new HashMap<>();
        for (PropertyLine line : lines) {
            PropertyLine earlier = seen.put(UserInput.fold(line.key()), line);
            if (earlier != null
                    && setting(earlier.value()) != null
                    && !Objects.equals(setting(earlier.value()), setting(line.value()))) {
                throw line.refuse(
                        "The key " + UserInput.quote(line.key()) + " has another value on line " + earlier.number()
                                + ".",
                        "Remove one of them.");
            }
        }
        return new PropertiesFile(lines);
    }

    /** Reads a file as duckula 2 did: a {@code #} is part of its value, and the last value of a key counts. */
    public static PropertiesFile readOriginal(Path file) {
        return new PropertiesFile(PropertyLine.read(file));
    }

    private static PropertyLine withoutComment(PropertyLine line) {
        Matcher quoted = QUOTED.matcher(line.value());
        if (quoted.matches()) {
            return line.withValue(quoted.group(1));
        }
        if (!SECRET_KEY.matcher(line.key()).find()) {
            return line.withValue(COMMENT.split(line.value(), 2)[0]);
        }
        if (DOUBTFUL_SECRET.matcher(line.value()).find()) {
            throw line.refuse(
                    "The secret has curly quotes or a #, which may or may not be part of it.",
                    "Put the secret itself in straight quotes.");
        }
        return line;
    }

    /**
     * This file, once it is known to have no other keys than these.
     *
     * @param retired matches the keys of duckula 2 that may stay in a file, and do nothing
     * @throws InvalidInputException with the line of the first other key, and the nearest known one
     */
    public PropertiesFile only(Collection<String> known, Pattern retired) {
        List<String> folded = known.stream().map(UserInput::fold).toList();
        for (PropertyLine line : lines) {
            String key = UserInput.fold(line.key());
            if (!folded.contains(key) && !retired.matcher(line.key()).matches()) {
                String nearest = known.stream()
                        .filter(name -> UserInput.fold(name).endsWith("." + key))
                        .findFirst()
                        .orElseGet(() -> UserInput.nearest(key, known));
                // A word alone on its line may be a password that was wrapped.
                String name =
                        nearest == null && line.value().isEmpty() ? "without a value" : UserInput.quote(line.key());
                throw line.refuse(
                        "The key " + name + " is unknown.",
                        nearest == null ? UserInput.suggest(key, known) : "Did you mean '" + nearest + "'?");
            }
        }
        return this;
    }

    /** The value of a key, or null if it is unset. Its exact spelling wins over others. */
    public @Nullable String get(String key) {
        String folded = UserInput.fold(key);
        PropertyLine found = null;
        for (PropertyLine line : lines) {
            boolean other = UserInput.fold(line.key()).equals(folded)
                    && (found == null
                            || setting(found.value()) == null
                            || !found.key().equals(key));
            found = line.key().equals(key) || other ? line : found;
        }
        return found == null ? null : value(found);
    }

    /** The keys that start with the prefix and are set, each without it, and their values. */
    public Map<String, String> section(String prefix) {
        Map<String, String> section = new TreeMap<>();
        for (PropertyLine line : lines) {
            if (line.key().regionMatches(true, 0, prefix, 0, prefix.length())) {
                section.compute(line.key().substring(prefix.length()), (name, earlier) -> value(line));
            }
        }
        return section;
    }

    /** Comments, and values that nobody asks for, may be in any encoding. */
    private static @Nullable String value(PropertyLine line) {
        if (line.value().indexOf('\ufffd') >= 0) {
            throw line.refuse("The value is not UTF-8; it may be GBK or Windows-1252.", "Save the file as UTF-8.");
        }
        return setting(line.value());
    }

    /** A value from a file or a variable without surrounding blanks and quotes, or null if it means unset. */
    public static @Nullable String setting(@Nullable String written) {
        String value = written == null ? "" : UserInput.unquote(written);
        return value.isEmpty() || value.equalsIgnoreCase("null") ? null : value;
    }
}
