package io.duckula.common.text;

import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A properties file whose keys ignore letter case, and in which an empty value or {@code null} means unset. */
public final class PropertiesFile {
    private final Map<String, String> values;

    private PropertiesFile(Map<String, String> values) {
        this.values = values;
    }

    /** Reads the file; one that does not exist sets nothing. */
    public static PropertiesFile read(Path file) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(Files.notExists(file) ? "" : TextFiles.readLeniently(file)));
        } catch (IOException | IllegalArgumentException e) {
            throw new InvalidInputException(
                    file + " has a backslash and u without four hexadecimal digits after them.",
                    "Write each backslash twice.",
                    e);
        }
        Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.forEach((key, value) -> values.put(Typed.trim(key.toString()), value.toString()));
        return new PropertiesFile(values);
    }

    /** The value of a key, or null if it is unset. */
    public @Nullable String get(String key) {
        return setting(values.get(key));
    }

    /** The keys that start with the prefix and are set, each without it, and their values. */
    public Map<String, String> section(String prefix) {
        Map<String, String> section = new TreeMap<>();
        values.forEach((key, written) -> {
            String value = setting(written);
            if (value != null && key.regionMatches(true, 0, prefix, 0, prefix.length())) {
                section.put(key.substring(prefix.length()), value);
            }
        });
        return section;
    }

    /** A value from a file or a variable without surrounding blanks and quotes, or null if it means unset. */
    public static @Nullable String setting(@Nullable String written) {
        String value = written == null ? "" : Typed.trim(written).replaceFirst("^([\"'])(.*)\\1$", "$2");
        return value.isEmpty() || value.equalsIgnoreCase("null") ? null : value;
    }
}
