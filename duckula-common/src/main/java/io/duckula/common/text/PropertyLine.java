package io.duckula.common.text;

import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;

/** One key of a properties file and its value, as the JDK reads them, with the line on which they start. */
record PropertyLine(Path file, int number, String key, String value) {
    private static final Pattern FULL_WIDTH_SEPARATOR = Pattern.compile("^([\\w.-]++)\\h*+[＝：]");
    private static final Pattern INDENT = Pattern.compile("^[\\h\\p{Cf}]++");

    /** Every key in the order written; none if the file does not exist. */
    static List<PropertyLine> read(Path file) {
        List<String> lines = Files.notExists(file)
                ? List.of()
                : TextFiles.readLeniently(file).lines().toList();
        List<PropertyLine> read = new ArrayList<>();
        int next = 0;
        while (next < lines.size()) {
            String first = INDENT.matcher(lines.get(next++)).replaceFirst("");
            int number = next;
            if (first.startsWith("#") || first.startsWith("!")) {
                continue;
            }
            StringBuilder whole =
                    new StringBuilder(FULL_WIDTH_SEPARATOR.matcher(first).replaceFirst("$1="));
            while (next < lines.size() && continues(lines.get(next - 1))) {
                whole.append('\n').append(lines.get(next++));
            }
            load(whole.toString(), file, number)
                    .forEach((key, value) -> read.add(new PropertyLine(
                            file, number, UserInput.trim(key.toString()), UserInput.trim(value.toString()))));
        }
        return read;
    }

    private static boolean continues(String line) {
        int start = line.length();
        while (start > 0 && line.charAt(start - 1) == '\\') {
            start--;
        }
        return (line.length() - start) % 2 == 1;
    }

    private static Properties load(String line, Path file, int number) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(line));
            return properties;
        } catch (IOException | IllegalArgumentException e) {
            throw new InvalidInputException(
                    file + ":" + number + ": There is a backslash and u without four hexadecimal digits after them.",
                    "Write each backslash twice.",
                    e);
        }
    }

    PropertyLine withValue(String other) {
        return new PropertyLine(file, number, key, other);
    }

    InvalidInputException refuse(String problem, String cure) {
        return new InvalidInputException(file + ":" + number + ": " + problem, cure);
    }

    /** Without the value, which may be a secret. */
    @Override
    public String toString() {
        return file + ":" + number;
    }
}
