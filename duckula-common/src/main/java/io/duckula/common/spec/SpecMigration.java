package io.duckula.common.spec;

import io.duckula.common.filter.Filter;
import io.duckula.common.text.UserInput;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a spec that 4.0.0 stored, in format 1, into one that says the same today. */
final class SpecMigration {
    private static final Pattern HASH_PROPERTY =
            Pattern.compile("(?im)(\\.mask(?:\\.[0-9]+)?\\h*[=:\\h]\\h*)hash(?=\\h*$)");
    private static final Pattern RULE_FILTER = Pattern.compile("\\{[^{}]*}");
    private static final Pattern MASK_KIND = Pattern.compile("(?i)\\brule\\W+mask\\b");
    private static final Pattern HASH_VALUE = Pattern.compile("(?i)(rule[_-]?value\\W+)hash\\b");

    private SpecMigration() {}

    /** There an instance without a zone was in UTC, the mask {@code hash} had no key, and {@code tls} read otherwise. */
    static SpecDocument fromFormat1(SpecDocument old) {
        Map<String, Object> members = new LinkedHashMap<>(old.members());
        String type = UserInput.fold(String.valueOf(members.get("type")));
        migrateTls(members, "tls.", type);
        if (members.get("tls") instanceof Map<?, ?> nested) {
            Map<String, Object> tls = new LinkedHashMap<>();
            nested.forEach((name, value) -> tls.put(name.toString(), value));
            migrateTls(tls, "", type);
            members.put("tls", tls);
        }
        if (old.key().kind() == Kind.INSTANCE) {
            members.putIfAbsent(InstanceSpec.TIME_ZONE, "UTC");
        } else if (old.key().kind().isJob()) {
            members.computeIfPresent(
                    "filters",
                    (name, filters) -> filters instanceof List<?> list
                            ? list.stream().map(SpecMigration::filter).toList()
                            : HASH_PROPERTY.matcher(filters.toString()).replaceAll("$1sha256"));
            members.computeIfPresent(
                    "rules",
                    (name, rules) -> RULE_FILTER
                            .matcher(rules.toString())
                            .replaceAll(found -> Matcher.quoteReplacement(ruleFilter(found.group()))));
        }
        return new SpecDocument(old.key(), members);
    }

    /** Three receivers took {@code required} for {@code verify_ca}, and an authority beside {@code disabled} was ignored. */
    private static void migrateTls(Map<String, Object> members, String prefix, String type) {
        String mode = UserInput.fold(String.valueOf(members.get(prefix + "mode")));
        if (mode.equals("required")
                && List.of("redis", "kafka", "elasticsearch").contains(type)) {
            members.put(prefix + "mode", "verify_ca");
        } else if (mode.equals("disabled")) {
            members.remove(prefix + "ca");
        }
    }

    private static Object filter(Object item) {
        if (item instanceof Map<?, ?> members
                && Filter.of("*.*", String.valueOf(members.get("kind")), "", String.valueOf(members.get("value")))
                        .isMask("hash")) {
            Map<Object, Object> changed = new LinkedHashMap<>(members);
            changed.put("value", "sha256");
            return changed;
        }
        return item;
    }

    private static String ruleFilter(String object) {
        return MASK_KIND.matcher(object).find() ? HASH_VALUE.matcher(object).replaceAll("$1sha256") : object;
    }
}
