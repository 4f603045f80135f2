package io.duckula.ops.monitor;

import io.duckula.common.rule.Rules;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.InvalidInputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Where a job reads and writes, with what it inherits from its task. What a spec does not tell is empty.
 *
 * @param source the instance, or a consumer's Kafka
 * @param reads the tables, or the topic
 * @param target the middleware
 * @param writes the indexes or topics that its rules name
 * @param task the one that a dump or an offline job is based on
 */
public record JobEndpoints(
        String source, String reads, String target, List<String> writes, String task, String remark) {
    static final JobEndpoints NONE = new JobEndpoints("", "", "", List.of(), "", "");

    /** From the stored texts, which needs no secret and no plugin. */
    static JobEndpoints of(SpecKey job, Map<SpecKey, SpecDocument> specs) {
        Map<String, String> own = Objects.requireNonNull(specs.get(job)).flatten();
        String task = own.getOrDefault("task", "");
        SpecDocument base = task.isEmpty() ? null : specs.get(new SpecKey(Kind.TASK, task));
        Map<String, String> members = new HashMap<>(base == null ? Map.of() : base.flatten());
        members.putAll(own);
        Rules rules = parse(members.getOrDefault("rules", ""));
        boolean consumes = job.kind() == Kind.CONSUMER;
        return new JobEndpoints(
                members.getOrDefault(consumes ? "source" : "instance", ""),
                consumes ? members.getOrDefault("topic", "") : String.join(", ", rules.tables()),
                members.getOrDefault("middleware", ""),
                places(rules, consumes),
                task,
                own.getOrDefault("remark", ""));
    }

    private static Rules parse(String rules) {
        try {
            return Rules.parse(rules);
        } catch (InvalidInputException reportedByTheJob) {
            return Rules.parse("");
        }
    }

    private static List<String> places(Rules rules, boolean consumes) {
        return rules.all().stream()
                .map(rule -> rule.items()
                        .getOrDefault("index", consumes ? "" : rule.items().getOrDefault("topic", "")))
                .filter(place -> !place.isEmpty())
                .distinct()
                .toList();
    }
}
