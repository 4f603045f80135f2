package io.duckula.common.spec;

import io.duckula.common.JobCodes;
import io.duckula.common.rule.NameCase;
import io.duckula.common.secret.Secrets;
import io.duckula.plugin.FatalException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * A spec as it is stored and shown. It holds no literal secret.
 *
 * @param members all but kind and id: texts, lists of texts, and maps of these
 */
public record SpecDocument(SpecKey key, Map<String, Object> members) {
    public SpecDocument {
        members = Collections.unmodifiableMap(new LinkedHashMap<>(members));
    }

    /** This document with a member set. */
    public SpecDocument with(String member, Object value) {
        Map<String, Object> changed = new LinkedHashMap<>(members);
        changed.put(member, value);
        return new SpecDocument(key, changed);
    }

    /** Each value on one level, under its dotted name. */
    public Map<String, String> flatten() {
        Map<String, String> flat = new LinkedHashMap<>();
        flatten("", members, flat);
        return flat;
    }

    private static void flatten(String prefix, Map<?, ?> tree, Map<String, String> flat) {
        tree.forEach((name, value) -> {
            if (value instanceof Map<?, ?> nested) {
                flatten(prefix + name + ".", nested, flat);
            } else {
                flat.put(prefix + name, String.valueOf(value));
            }
        });
    }

    /** This document with each text replaced by what the function makes of its dotted name and of it. */
    public SpecDocument mapTexts(BinaryOperator<String> function) {
        Map<String, Object> mapped = new LinkedHashMap<>();
        members.forEach((name, value) -> mapped.put(name, mapTexts(name, value, function)));
        return new SpecDocument(key, mapped);
    }

    private static Object mapTexts(String name, Object value, BinaryOperator<String> function) {
        if (value instanceof Map<?, ?> nested) {
            Map<Object, Object> mapped = new LinkedHashMap<>();
            nested.forEach((inner, each) -> mapped.put(inner, mapTexts(name + "." + inner, each, function)));
            return mapped;
        }
        if (value instanceof List<?> items) {
            return items.stream().map(each -> mapTexts(name, each, function)).toList();
        }
        return value instanceof String text ? function.apply(name, text) : value;
    }

    /** YAML that gives this document again when it is applied. */
    public String toYaml() {
        Map<String, Object> all = new LinkedHashMap<>();
        all.put("kind", key.kind().label());
        all.put("id", key.id());
        all.putAll(members);
        return YamlWriter.write(all);
    }

    /**
     * The typed spec. A member that this release does not know is refused, not skipped: it could be a filter.
     *
     * @throws FatalException if this release cannot use it
     */
    public ParsedSpec read(Secrets secrets) {
        return read(secrets, NameCase.HEEDED);
    }

    ParsedSpec read(Secrets secrets, NameCase nameCase) {
        ParseContext reading = new ParseContext("", List.of(), 0, secrets, nameCase);
        reading.identify(key);
        ParsedSpec draft = ParsedSpec.read(
                key.kind(), key.id(), new FieldReader((YamlNode.Mapping) YamlNode.of(members), "", reading), reading);
        if (draft == null) {
            throw new FatalException(
                    JobCodes.SPEC_UNUSABLE,
                    "Cannot use the stored " + reading.faults().get(0).message(),
                    "If a later duckula applied it, upgrade this one; otherwise apply it again.");
        }
        return draft;
    }
}
