package io.duckula.elasticsearch;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.OptionException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which duckula 2 and 3 ask for an index without a spec. */
final class AutoCreation {
    private static final Pattern PROPERTY =
            Pattern.compile("common\\.es\\.auto\\.create\\.index(?:_join|_noJoin)?\\.(.+)");

    private AutoCreation() {}

    static boolean isProperty(String name) {
        return PROPERTY.matcher(name).matches();
    }

    /**
     * What the rule's missing index should be like.
     *
     * @throws FatalException if nothing asks for its creation
     */
    static IndexDefinition of(SearchRule rule, SearchSettings settings) {
        for (Map.Entry<String, String> property : settings.properties().entrySet()) {
            Matcher name = PROPERTY.matcher(property.getKey());
            if (name.matches() && name.group(1).equals(rule.index())) {
                return ofProperty(property.getKey(), property.getValue());
            }
        }
        if (rule.shards() == null || rule.replicas() == null || rule.relakey() != null) {
            throw new FatalException(
                    SearchCodes.INDEX_MISSING,
                    "The index " + rule.index() + " does not exist.",
                    "Apply a spec of the kind index for it"
                            + (rule.relakey() == null
                                    ? ", or give the rule the items partitions and copynum."
                                    : ", with its children."));
        }
        return IndexDefinition.undeclared(rule.index(), rule.shards(), rule.replicas(), null, List.of());
    }

    /** Reads {@code tb:user_info|tb1:user_addr|rela1:user_id|shardsNum:12}, or the same as a JSON object. */
    static IndexDefinition ofProperty(String property, String value) {
        Map<String, String> members = members(property, value.strip());
        List<String> children = new ArrayList<>();
        for (int number = 1; members.containsKey("tb" + number); number++) {
            String foreignKey = members.get("rela" + number);
            if (foreignKey == null || !members.containsKey("tb")) {
                throw malformed(property);
            }
            children.add(members.get("tb" + number) + ":" + foreignKey);
        }
        return IndexDefinition.undeclared(
                IndexNames.check(PROPERTY.matcher(property).replaceFirst("$1")),
                Numbers.optional(
                        1, members.get("shardsNum"), "properties." + property, "shardsNum in the property " + property),
                0,
                children.isEmpty() ? null : members.get("tb"),
                children);
    }

    private static Map<String, String> members(String property, String value) {
        Map<String, String> members = new HashMap<>();
        if (value.startsWith("{")) {
            try {
                members.putAll(SearchJson.flatten(SearchJson.MAPPER.readTree(value.replace('\'', '"'))));
            } catch (JsonProcessingException e) {
                throw malformed(property);
            }
        } else {
            for (String member : value.split("\\|", -1)) {
                String[] pair = member.split(":", 2);
                if (pair.length < 2) {
                    throw malformed(property);
                }
                members.put(pair[0].strip(), pair[1].strip());
            }
        }
        members.values().removeIf(String::isEmpty);
        return members;
    }

    private static FatalException malformed(String property) {
        return new OptionException(
                "properties." + property,
                "The property " + property + " is malformed.",
                "Write it like db:test|tb:user_info|db1:test|tb1:user_addr|rela1:user_id|shardsNum:3.");
    }
}
