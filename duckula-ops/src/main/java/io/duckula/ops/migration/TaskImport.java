package io.duckula.ops.migration;

import io.duckula.common.filter.Filter;
import io.duckula.common.filter.FilterProperties;
import io.duckula.common.spec.Kind;
import io.duckula.common.text.PropertiesFile;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Translates the original's tasks, so that they send what they sent before, from where they stopped. */
record TaskImport(
        OldTree tree, Path conf, InstanceImport instances, MiddlewareImport middlewares, MappingImport mappings) {
    private static final Map<String, String> FORMATS = Map.of(
            "protobuff3", "protobuf3", "protobuff2", "protobuf2", "thrift", "thrift", "pb3ide", "protobuf3-keys");

    Candidate translate(String id) {
        OldNode old = tree.node("tasks/" + id);
        String instance = instances.of(old);
        Candidate task = new Candidate(Kind.TASK, id).set("instance", instance);
        List<OldRule> rules = OldRule.parse(old.required("rules"), task::note);
        String sender = old.text("senderEnum", "no");
        switch (sender) {
            case "kafka", "kafkaIde" -> toKafka(task, old, rules);
            case "redis" -> toRedis(task, old, rules);
            case "es" -> {
                String target = middlewares.elasticsearch(old.required("middlewareInst"));
                task.set("middleware", target)
                        .set("rules", OldRule.text(keyed(task, old, mappings.written(rules, target, instance), "key")));
            }
            case "no" -> throw OldPlugins.refuse("receiver", old.text("receivePluginDir", "?"));
            default ->
                throw new InvalidInputException(
                        "There is no receiver for " + sender + ".", "Write a plugin for it, and then the task's spec.");
        }
        if (old.isYes("isSsh")) {
            task.note(InstanceImport.NO_TUNNEL);
        }
        String position = position(id);
        if (position == null) {
            task.note("It has no stored position, so it begins wherever the log is at its first start.");
        }
        return task.set("from", position).set("filters", filters(id, old, task)).set("remark", old.text("remark"));
    }

    /** Where the task stopped; null if it never ran. */
    @Nullable
    String position(String id) {
        return tree.text("pos/" + id) == null ? null : OldPosition.of(tree.node("pos/" + id));
    }

    private void toKafka(Candidate task, OldNode old, List<OldRule> rules) {
        String format = format(old);
        if (format == null && old.required("senderEnum").equals("kafkaIde")) {
            throw new InvalidInputException(
                    "There is no format for keys-only messages in JSON.",
                    "Move its readers to protobuf3-keys or json.");
        }
        // Keys-only messages are looked up, which takes their true values.
        task.set("middleware", middlewares.kafka(task.key().id(), old))
                .set("rules", OldRule.text(keyed(task, old, rules, "splitkey")))
                .set("serializer", Objects.toString(format, "plain-json"))
                .set("legacyValues", "protobuf3-keys".equals(format) ? null : "true");
        if ("protobuf2".equals(format) || "thrift".equals(format)) {
            task.note("The original's field numbers for " + format + " are unknown. Generate its readers anew.");
        }
    }

    private void toRedis(Candidate task, OldNode old, List<OldRule> rules) {
        String format = format(old);
        // The original ignored the template for strings, and here the item type would choose a layout.
        List<OldRule> plain = rules.stream()
                .map(rule -> rule.without("redisurl", "appid", "type"))
                .map(rule -> format == null ? rule : rule.with("key", "%s"))
                .toList();
        task.set("middleware", MiddlewareImport.only(rules, rule -> middlewares.redis(old, rule)))
                .set("rules", OldRule.text(keyed(task, old, plain, "splitkey")))
                .set("serializer", format)
                .set("legacyValues", "true");
    }

    private static @Nullable String format(OldNode old) {
        String serializer = old.choice("serializerEnum");
        if (serializer != null && !FORMATS.containsKey(serializer)) {
            throw OldPlugins.refuse("serializer", serializer);
        }
        return serializer == null ? null : FORMATS.get(serializer);
    }

    private List<OldRule> keyed(Candidate task, OldNode old, List<OldRule> rules, String item) {
        List<String> folders = new ArrayList<>();
        Optional.ofNullable(old.choice("dbinst")).ifPresent(folders::add);
        folders.add(old.text("ip", "") + ":" + old.text("port", "3306"));
        return FirstColumns.read(tree, folders).spellOut(rules, item, task::note);
    }

    /** A task is left out rather than carried over without its filter, which would let hidden rows through. */
    private @Nullable Object filters(String id, OldNode old, Candidate task) {
        String kind = old.choice("busiEnum");
        if (kind == null) {
            return null;
        }
        if (!kind.equals("filter")) {
            throw OldPlugins.refuse("business", old.text("busiPluginDir", kind));
        }
        String stored = tree.text("filter/" + id);
        Path file = conf.resolve("plugin/duckula-busi-filter.properties");
        if (stored == null && !Files.isRegularFile(file)) {
            throw new InvalidInputException(
                    "It is filtered, but has no node filter/" + id + ", and " + file + " is missing.",
                    "Copy that file from the machine that ran it.");
        }
        List<Filter> filters = stored != null
                ? FilterProperties.parse(stored)
                : FilterProperties.of(PropertiesFile.readOriginal(file));
        if (filters.stream().anyMatch(filter -> filter.is("function"))) {
            task.note("Its filters of the kind function are left out, since they never did anything.");
        } else if (stored != null) {
            return stored;
        }
        // The file served every task of its machine, so it may name tables that this one does not capture.
        return filters.stream()
                .filter(filter -> !filter.is("function"))
                .map(filter -> members(filter, stored == null))
                .toList();
    }

    private static Map<String, Object> members(Filter filter, boolean optional) {
        Map<String, Object> members = new LinkedHashMap<>();
        members.put("table", filter.table());
        members.put("kind", filter.kind());
        if (!filter.column().isEmpty()) {
            members.put("column", filter.column());
        }
        members.put("value", filter.value());
        if (optional) {
            members.put("optional", "true");
        }
        return members;
    }
}
