package io.duckula.common.filter;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Options;
import io.duckula.plugin.change.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the item {@code filter}, in which late duckula 3 keeps the filters of a rule's tables. */
public final class RuleFilters {
    private static final List<String> MEMBERS = List.of("field", "index", "rule", "ruleValue");
    private static final ObjectMapper LENIENT_JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private RuleFilters() {}

    /**
     * The rule's filters, each for every table: it is the rule that picks them.
     *
     * @throws InvalidInputException if the item is malformed
     */
    public static List<Filter> of(Rule rule) {
        String text = UserInput.trim(rule.items().getOrDefault("filter", ""));
        if (text.isEmpty()) {
            return List.of();
        }
        JsonNode array;
        try {
            array = LENIENT_JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw malformed("is not JSON", e);
        }
        if (!array.isArray()) {
            throw malformed("is not an array", null);
        }
        List<Filter> filters = new ArrayList<>();
        array.forEach(element -> filters.add(filter(element)));
        return List.copyOf(filters);
    }

    private static Filter filter(JsonNode element) {
        Map<String, String> written = new LinkedHashMap<>();
        element.forEachEntry((name, value) -> written.put(name, UserInput.trim(value.asText(""))));
        Options members = Options.of(written).spelledAs(MEMBERS);
        for (String name : members.keys()) {
            if (!MEMBERS.contains(name)) {
                throw new InvalidInputException(
                        "The item filter has the unknown field " + UserInput.quote(name) + ".",
                        UserInput.suggest(name, MEMBERS));
            }
        }
        String kind = text(members, "rule");
        String value = text(members, "ruleValue");
        if (kind.isEmpty() || value.isEmpty()) {
            throw malformed("has an element without rule or ruleValue", null);
        }
        return Filter.of("*.*", kind, text(members, "field"), value);
    }

    private static String text(Options members, String member) {
        return Objects.requireNonNullElse(members.get(member), "");
    }

    private static InvalidInputException malformed(String fault, @Nullable Exception cause) {
        return new InvalidInputException(
                "The item filter " + fault + ".",
                "Write 'filter':[{'field':'tenant','rule':'regular','ruleValue':'acme'}].",
                cause);
    }
}
