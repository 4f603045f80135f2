package io.duckula.task.rows;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the path of a JSON diff, such as {@code $.a."b c"[2][last-1]}. It has no wildcards or ranges. */
final class JsonPath {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Pattern STEP = Pattern.compile(
            "\\.(?<quoted>\"(?:[^\"\\\\]++|\\\\.)*+\")|\\.(?<bare>[^.\\[\"]++)"
                    + "|\\[(?<index>\\d{1,10})]|\\[last(?:-(?<fromLast>\\d{1,10}))?]",
            Pattern.DOTALL);

    /** One step down into a document. */
    sealed interface Step {}

    record Member(String key) implements Step {}

    record Element(long distance, boolean fromLast) implements Step {
        /** The index in an array of this size, which may lie outside it. */
        long index(int size) {
            return fromLast ? size - 1 - distance : distance;
        }
    }

    private JsonPath() {}

    static List<Step> parse(String path) {
        if (!path.startsWith("$")) {
            throw invalid();
        }
        List<Step> steps = new ArrayList<>();
        Matcher matcher = STEP.matcher(path);
        for (int at = 1; at < path.length(); at = matcher.end()) {
            if (steps.size() == BinaryJson.MAX_DEPTH
                    || !matcher.region(at, path.length()).lookingAt()) {
                throw invalid();
            }
            steps.add(step(matcher));
        }
        return steps;
    }

    private static Step step(Matcher matcher) {
        if (matcher.group("quoted") != null) {
            return new Member(unquote(matcher.group("quoted")));
        }
        if (matcher.group("bare") != null) {
            return new Member(matcher.group("bare"));
        }
        if (matcher.group("index") != null) {
            return new Element(Long.parseLong(matcher.group("index")), false);
        }
        return new Element(Long.parseLong(Objects.requireNonNullElse(matcher.group("fromLast"), "0")), true);
    }

    private static String unquote(String quoted) {
        try (JsonParser parser = JSON.createParser(quoted)) {
            parser.nextToken();
            return parser.getText();
        } catch (IOException e) {
            throw invalid();
        }
    }

    private static MalformedEventException invalid() {
        return MalformedEventException.invalid("JSON path");
    }
}
