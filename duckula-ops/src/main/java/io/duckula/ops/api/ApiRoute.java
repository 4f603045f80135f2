package io.duckula.ops.api;

import java.io.IOException;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One method on one path. Who may call it is the guard's decision, which goes by the method.
 *
 * @param path within the application, with a name in braces for each part that varies
 * @param tag the heading under which the OpenAPI document lists it
 * @param parameters the description of each parameter that its query may have
 * @param takes its body; null if it has none
 * @param gives the body of its answer; null if that has none
 */
public record ApiRoute(
        String method,
        String path,
        String tag,
        String summary,
        Map<String, String> parameters,
        @Nullable Body takes,
        int status,
        @Nullable Body gives,
        Handler handler) {
    /** The start of every path but those of health and metrics. */
    public static final String V1 = "/api/v1";

    /** Serves a request. It returns what is sent as JSON, a text that is sent as it is, or null for no body. */
    interface Handler {
        @Nullable
        Object serve(Call call) throws IOException;
    }

    /** A body's media type, and the Java type whose shape it has. */
    record Body(String mediaType, Type type, boolean isList) {
        static final Body TEXT = new Body("text/plain", String.class, false);

        static Body json(Type type) {
            return new Body("application/json", type, false);
        }
    }

    /** The values of the varying parts, or null if this route is for another path. */
    @Nullable
    Map<String, String> match(String requested) {
        String[] pattern = path.split("/", -1);
        String[] parts = requested.split("/", -1);
        if (pattern.length != parts.length) {
            return null;
        }
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < parts.length; i++) {
            if (pattern[i].startsWith("{") && !parts[i].isEmpty()) {
                values.put(pattern[i].substring(1, pattern[i].length() - 1), parts[i]);
            } else if (!pattern[i].equals(parts[i])) {
                return null;
            }
        }
        return values;
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
