package io.duckula.released;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.cli.Main;
import io.duckula.common.rule.Rules;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecParser;
import io.duckula.ops.api.Routes;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Options;
import io.duckula.plugin.Plugin;
import io.duckula.plugin.business.BusinessPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;

/** Lists what users type and what their programs read, a line each, by asking the product. */
public final class PublicNames {
    /** The product answers an unknown name with all the names that it would have taken. */
    private static final String UNKNOWN = "zzzzzzzzzzzz";

    private static final Pattern CHOICES = Pattern.compile("(?:one of:?|It takes) ([\\w.]+(?:, [\\w.]+)*)\\.");
    private static final Secrets SECRETS = new Secrets(Map.of("DUCKULA_SECRET_KEY", "k".repeat(32)), Path.of(""));

    private PublicNames() {}

    static SortedSet<String> commands() {
        SortedSet<String> names = new TreeSet<>();
        addCommand("duckula", Main.commandLine().getCommandSpec(), names);
        return names;
    }

    private static void addCommand(String path, CommandSpec command, Collection<String> names) {
        names.add(path);
        command.options().stream()
                .filter(option -> !option.inherited() && !option.usageHelp() && !option.versionHelp())
                .forEach(option -> Stream.of(option.names())
                        .forEach(name ->
                                names.add(path + " " + name + (option.arity().min() > 0 ? " VALUE" : ""))));
        command.positionalParameters()
                .forEach(parameter ->
                        names.add(path + " <argument " + parameter.index().min() + ">"));
        command.subcommands().forEach((name, below) -> addCommand(path + " " + name, below.getCommandSpec(), names));
    }

    public static SortedSet<String> specs() {
        SortedSet<String> names = new TreeSet<>();
        for (Kind kind : Kind.values()) {
            if (kind == Kind.SERVER) {
                for (ServerSpec.Type type : ServerSpec.Type.values()) {
                    String label = type.name().toLowerCase(Locale.ROOT);
                    addMembers("server(" + label + ") ", "{kind: server, id: a, type: " + label + ", %s}", names);
                }
            } else {
                names.add(kind.label() + " id");
                addMembers(kind.label() + " ", "{kind: " + kind.label() + ", id: a, %s}", names);
            }
        }
        choices(catchThrowableOfType(InvalidInputException.class, () -> Rules.parse("a`b`{'" + UNKNOWN + "':'1'}"))
                        .cure())
                .forEach(item -> names.add("rule " + item));
        BuiltIn.all(BusinessPlugin.class).forEach(plugin -> names.add("business " + plugin.name()));
        BuiltIn.all(ReceiverPlugin.class).forEach(plugin -> addOptions("receiver " + plugin.name(), plugin, names));
        BuiltIn.all(SerializerPlugin.class).forEach(plugin -> addOptions("format " + plugin.name(), plugin, names));
        return names;
    }

    /** {@code yaml} has a placeholder for the members of the mapping that is asked about. */
    private static void addMembers(String prefix, String yaml, Collection<String> names) {
        List<Finding> faults = new SpecParser(SECRETS)
                .read("probe", yaml.formatted(UNKNOWN + ": a"))
                .faults();
        for (String member : offered(faults)) {
            names.add(prefix + member);
            if (!List.of("kind", "id", "type").contains(member)) {
                addMembers(prefix + member + ".", yaml.formatted(member + ": {%s}"), names);
            }
        }
    }

    private static void addOptions(String prefix, Plugin plugin, Collection<String> names) {
        names.add(prefix);
        offered(plugin.validate(Options.of(Map.of(UNKNOWN, "a")))).forEach(name -> names.add(prefix + " " + name));
    }

    private static List<String> offered(List<Finding> faults) {
        return faults.stream()
                .filter(fault -> fault.message().contains(UNKNOWN))
                .flatMap(fault -> choices(fault.cure()))
                .toList();
    }

    private static Stream<String> choices(String cure) {
        return CHOICES.matcher(cure)
                .results()
                .flatMap(found -> Stream.of(found.group(1).split(", ")));
    }

    /** Each route with its status and parameters, and the members of its request and its answer. */
    static SortedSet<String> routes() throws ReflectiveOperationException {
        Method describe = Class.forName("io.duckula.ops.api.OpenApi").getDeclaredMethod("of", List.class, String.class);
        describe.setAccessible(true);
        JsonNode document = (JsonNode) describe.invoke(null, Routes.all(), "");
        SortedSet<String> names = new TreeSet<>();
        document.get("paths")
                .forEachEntry((path, methods) -> methods.forEachEntry((method, operation) ->
                        addRoute(method.toUpperCase(Locale.ROOT) + " " + path, operation, names)));
        document.at("/components/schemas")
                .forEachEntry((name, schema) -> schema.path("properties").forEachEntry((member, type) -> {
                    names.add("schema " + name + "." + member + " " + typeOf(type));
                    type.findValues("enum")
                            .forEach(values -> values.forEach(
                                    value -> names.add("schema " + name + "." + member + " = " + value.asText())));
                }));
        return names;
    }

    private static void addRoute(String route, JsonNode operation, Collection<String> names) {
        operation
                .get("parameters")
                .valueStream()
                .filter(parameter -> !parameter.get("in").asText().equals("path"))
                .forEach(parameter ->
                        names.add(route + " ?" + parameter.get("name").asText()));
        operation.at("/requestBody/content").forEach(body -> names.add(route + " takes " + typeOf(body.get("schema"))));
        operation.get("responses").forEachEntry((status, answer) -> {
            if (!status.equals("default")) {
                names.add(route + " " + status);
                answer.path("content").forEach(body -> names.add(route + " gives " + typeOf(body.get("schema"))));
            }
        });
    }

    private static String typeOf(JsonNode schema) {
        if (schema.has("anyOf")) {
            return typeOf(schema.get("anyOf").get(0));
        }
        if (schema.has("items")) {
            return typeOf(schema.get("items")) + "[]";
        }
        return schema.has("$ref")
                ? schema.get("$ref").asText().replaceFirst(".*/", "")
                : schema.path("type").asText();
    }
}
