package io.duckula.ops.api;

import io.duckula.ops.api.ApiRoute.Body;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A route while it is being declared. */
final class RouteBuilder {
    private final Consumer<ApiRoute> table;
    private final String method;
    private final String path;
    private final String tag;
    private final String summary;
    private final Map<String, String> parameters = new LinkedHashMap<>();
    private @Nullable Body takes;
    private @Nullable Body gives;
    private int status = 200;

    /** Declares the routes under one path, which the OpenAPI document lists under one tag. */
    record Group(Consumer<ApiRoute> table, String base, String tag) {
        Group under(String path) {
            return new Group(table, base + path, tag);
        }

        RouteBuilder get(String path, String summary) {
            return new RouteBuilder(this, "GET", path, summary);
        }

        RouteBuilder post(String path, String summary) {
            return new RouteBuilder(this, "POST", path, summary);
        }

        RouteBuilder put(String path, String summary) {
            return new RouteBuilder(this, "PUT", path, summary);
        }

        RouteBuilder delete(String path, String summary) {
            return new RouteBuilder(this, "DELETE", path, summary);
        }
    }

    private RouteBuilder(Group group, String method, String path, String summary) {
        this.table = group.table();
        this.method = method;
        this.path = group.base() + path;
        this.tag = group.tag();
        this.summary = summary;
    }

    RouteBuilder parameter(String name, String description) {
        parameters.put(name, description);
        return this;
    }

    RouteBuilder takes(Class<?> type) {
        return takes(Body.json(type));
    }

    RouteBuilder takes(Body body) {
        takes = body;
        return this;
    }

    RouteBuilder gives(Class<?> type) {
        return gives(Body.json(type));
    }

    RouteBuilder gives(Body body) {
        gives = body;
        return this;
    }

    RouteBuilder givesList(Class<?> item) {
        return gives(new Body("application/json", item, true));
    }

    RouteBuilder status(int success) {
        status = success;
        return this;
    }

    /** Adds the route to the table. */
    void by(ApiRoute.Handler handler) {
        table.accept(new ApiRoute(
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
