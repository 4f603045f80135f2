package io.duckula.ops.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.ops.api.ApiRoute.Body;
import io.duckula.ops.console.guard.Paths;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The OpenAPI 3.1 document of a table of routes. */
final class OpenApi {
    private static final Pattern PART = Pattern.compile("\\{(\\w+)}");

    private final Schemas schemas = new Schemas();

    private OpenApi() {}

    static ObjectNode of(List<ApiRoute> routes, String contextPath) {
        OpenApi maker = new OpenApi();
        ObjectNode document = ApiJson.MAPPER.createObjectNode().put("openapi", "3.1.0");
        document.putObject("info")
                .put("title", "duckula")
                .put("version", "1")
                .put(
                        "description",
                        "Users, tokens, the audit log and any method but GET need the role operator. Answers may gain fields.");
        document.putArray("servers").addObject().put("url", contextPath.isEmpty() ? "/" : contextPath);
        document.putArray("security").addObject().putArray("token");
        ObjectNode paths = document.putObject("paths");
        routes.forEach(route -> maker.operation(
                route,
                paths.withObjectProperty(route.path()).putObject(route.method().toLowerCase(Locale.ROOT))));
        ObjectNode components = document.putObject("components");
        components
                .putObject("securitySchemes")
                .putObject("token")
                .put("type", "http")
                .put("scheme", "bearer");
        components.set("schemas", maker.schemas.named());
        return document;
    }

    private void operation(ApiRoute route, ObjectNode operation) {
        operation.put("operationId", operationId(route)).put("summary", route.summary());
        operation.putArray("tags").add(route.tag());
        if (route.path().startsWith(Paths.HEALTH)) {
            operation.putArray("security");
        }
        ArrayNode parameters = operation.putArray("parameters");
        PART.matcher(route.path())
                .results()
                .forEach(part -> parameter(parameters, part.group(1), "path").put("required", true));
        route.parameters()
                .forEach((name, description) -> parameter(parameters, name, name.startsWith("If-") ? "header" : "query")
                        .put("description", description));
        if (route.takes() != null) {
            content(route.takes(), operation.putObject("requestBody"));
        }
        ObjectNode responses = operation.putObject("responses");
        ObjectNode success = responses
                .putObject(Integer.toString(route.status()))
                .put("description", route.status() == 202 ? "Begun." : "Done.");
        if (route.gives() != null) {
            content(route.gives(), success);
        }
        content(Body.json(Problem.class), responses.putObject("default").put("description", "Refused or failed."));
    }

    private static String operationId(ApiRoute route) {
        String path = route.path().replace(ApiRoute.V1, "").replace("{", "by-");
        return route.method().toLowerCase(Locale.ROOT)
                + Pattern.compile("\\W+(\\w?)")
                        .matcher(path)
                        .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
    }

    private static ObjectNode parameter(ArrayNode parameters, String name, String place) {
        ObjectNode parameter = parameters.addObject().put("name", name).put("in", place);
        parameter.putObject("schema").put("type", "string");
        return parameter;
    }

    private void content(Body body, ObjectNode owner) {
        ObjectNode schema = schemas.of(body.type());
        owner.putObject("content")
                .putObject(body.mediaType())
                .set("schema", body.isList() ? Schemas.listOf(schema) : schema);
    }
}
