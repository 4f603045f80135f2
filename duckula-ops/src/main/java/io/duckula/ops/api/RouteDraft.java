package io.duckula.ops.api;

import io.duckula.ops.api.Route.Body;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A route while it is being declared. */
final class RouteDraft {
    private final Consumer<Route> table;
    private final String method;
    private final String path;
    private final String tag;
    private final String summary;
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private @Nullable Body takes;
    private @Nullable Body gives;
    private int status = 200;

    /** Declares the routes under one path, which the OpenAPI document lists under one tag. */
    record Group(Consumer<Route> table, String base, String tag) {
        Group under(String path) {
            return new Group(table, base + path, tag);
        }

        RouteDraft get(String path, String summary) {
            return new RouteDraft(this, "GET", path, summary);
        }

        RouteDraft post(String path, String summary) {
            return new RouteDraft(this, "POST", path, summary);
        }

        RouteDraft put(String path, String summary) {
            return new RouteDraft(this, "PUT", path, summary);
        }

        RouteDraft delete(String path, String summary) {
            return new RouteDraft(this, "DELETE", path, summary);
        }
    }

    private RouteDraft(Group group, String method, String path, String summary) {
        this.table = group.table();
        this.method = method;
        this.path = group.base() + path;
        this.tag = group.tag();
        this.summary = summary;
    }

    RouteDraft parameter(String name, String description) {
        parameters.put(name, description);
        return this;
    }

    RouteDraft takes(Class<?> type) {
        return takes(Body.json(type));
    }

    RouteDraft takes(Body body) {
        takes = body;
        return this;
    }

    RouteDraft gives(Class<?> type) {
        return gives(Body.json(type));
    }

    RouteDraft gives(Body body) {
        gives = body;
        return this;
    }

    RouteDraft givesList(Class<?> item) {
        return gives(new Body("application/json", item, true));
    }

    RouteDraft status(int success) {
        status = success;
        return this;
    }

    /** Adds the route to the table. */
    void by(Route.Handler handler) {
        table.accept(new Route(
                method, path, tag, summary, Collections.unmodifiableMap(parameters), takes, status, gives, handler));
    }

    /** Adds a route whose answer has no body. */
    void does(Consumer<Call> action) {
        status(status == 200 ? 204 : status).by(call -> {
            action.accept(call);
            return null;
        });
    }
}
