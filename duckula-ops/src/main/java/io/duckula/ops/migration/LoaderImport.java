package io.duckula.ops.migration;

import io.duckula.common.spec.Kind;
import io.duckula.plugin.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Translates the original's consumers and dumps. Both take their source from a task. */
record LoaderImport(OldTree tree, InstanceImport instances, MiddlewareImport middlewares, MappingImport mappings) {
    private static final int LEAST_MEMORY_MIB = 256;

    Candidate consumer(String id) {
        OldNode old = withoutPlugin("consumers/" + id);
        String taskId = old.required("taskOnlineId");
        OldNode task = tree.node("tasks/" + taskId);
        String instance = instances.of(task);
        boolean keysOnly = task.text("senderEnum", "").equals("kafkaIde");
        Candidate consumer = new Candidate(Kind.CONSUMER, id)
                .set("source", middlewares.kafka(taskId, task))
                .set("topic", old.required("topic"))
                .set("group", old.text("groupId", "tams-group"))
                .set("serializer", keysOnly ? "protobuf3-keys" : "protobuf3")
                .set("instance", instance);
        List<OldRule> rules = OldRule.parse(old.required("rules"), consumer::note);
        String sender = old.text("senderConsumerEnum", "no");
        switch (sender) {
            case "es" -> {
                String profile = old.choice("middlewareInst");
                String target = MiddlewareImport.only(
                        rules,
                        rule -> middlewares.elasticsearch(
                                profile != null ? profile : rule.items().getOrDefault("middleware", "no")));
                consumer.set("middleware", target)
                        .set("rules", OldRule.text(mappings.written(rules, target, instance)));
            }
            case "jdbc" ->
                consumer.set("middleware", MiddlewareImport.only(rules, middlewares::jdbc))
                        .set("rules", rewritten(rules, rule -> rule.without("dbinstanceid")));
            case "kafka" -> {
                consumer.set("middleware", middlewares.kafka(old.required("middlewareInst")))
                        .set("rules", rewritten(rules, LoaderImport::splitByKey));
                consumer.note("Its records keep their partitions, but their keys now end in |DATABASE|TABLE.");
            }
            default -> throw OldPlugins.refuse("sender", sender);
        }
        if (!keysOnly && !sender.equals("kafka")) {
            consumer.note(
                    "It delivers duckula 2's value forms, such as TEXT in Base64 and ENUM as a number. For true values,"
                            + " remove legacyValues from task/" + taskId + " once no reader of yours needs them.");
        }
        if (old.text("startPosition") != null) {
            consumer.note("Its startPosition is dropped, so that it carries on from its group's offsets.");
        }
        if (old.text("groupId") == null || old.required("groupId").equals("tams-group")) {
            consumer.note(
                    "It keeps the default group tams-group, which has its offsets. Two consumers of one topic need different groups.");
        }
        return consumer.set("resources", resources(old));
    }

    private static OldRule splitByKey(OldRule rule) {
        String key = rule.items().get("key");
        return key == null ? rule.without("splitkey") : rule.with("splitkey", key);
    }

    private static String rewritten(List<OldRule> rules, UnaryOperator<OldRule> change) {
        return OldRule.text(rules.stream().map(change).toList());
    }

    /** It names no task, since the original took neither filters nor a target from it. */
    Candidate dump(String id) {
        OldNode old = withoutPlugin("dumps/" + id);
        if (!old.text("needSend", "yes").equals("yes")) {
            throw new InvalidInputException(
                    "It read rows without sending them.", "Write its spec if you still need it.");
        }
        String[] table = old.required("db_tb").split("\\.", 2);
        if (table.length < 2) {
            throw new InvalidInputException("Its db_tb is not DATABASE.TABLE.", "Correct it in the old console.");
        }
        Map<String, String> items = new LinkedHashMap<>();
        items.put("index", tree.node("mappings/" + old.required("mappingId")).required("index"));
        if (!old.list("primarys").isEmpty()) {
            items.put("key", String.join(",", old.list("primarys")));
        }
        Optional.ofNullable(old.text("wheresql")).ifPresent(condition -> items.put("wheresql", condition));
        String instance = instances.of(tree.node("tasks/" + old.required("taskOnlineId")));
        String target = middlewares.elasticsearch(old.required("cluster"));
        List<OldRule> rules = List.of(OldRule.exactly(table[0], List.of(table[1]), items));
        Candidate dump = new Candidate(Kind.DUMP, id)
                .set("instance", instance)
                .set("middleware", target)
                .set("rules", OldRule.text(mappings.written(rules, target, instance)))
                .set("resources", resources(old))
                .set("remark", old.text("remark"));
        String schedule = old.text("schedule", "now");
        if (!schedule.matches("now|nojob")) {
            dump.note("Its schedule is dropped, so that it stays stopped. When you are ready, add schedule: '"
                    + schedule + "', which is read in UTC.");
        }
        return dump;
    }

    private OldNode withoutPlugin(String path) {
        OldNode old = tree.node(path);
        String plugin = old.choice("busiPlugin");
        if (plugin != null) {
            throw OldPlugins.refuse("business", plugin);
        }
        return old;
    }

    /** Amounts that are unset, or too small to run in, are left to the defaults. */
    private static Map<String, String> resources(OldNode old) {
        Map<String, String> resources = new LinkedHashMap<>();
        String memory = old.text("memory", "");
        if (memory.matches("[0-9]{1,6}") && Integer.parseInt(memory) >= LEAST_MEMORY_MIB) {
            resources.put("memory", memory + "Mi");
        }
        if (old.text("cpu", "").matches("[1-9][0-9]{0,5}")) {
            resources.put("cpu", old.required("cpu") + "m");
        }
        return resources;
    }
}
