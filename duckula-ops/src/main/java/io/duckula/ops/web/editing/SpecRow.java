package io.duckula.ops.web.editing;

import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One spec in a list. It is made from the stored text, so a spec that cannot be used is listed too.
 *
 * @param searched every value but the secrets, in lower case
 */
public record SpecRow(SpecKey key, String summary, String detail, String remark, String searched) {

    private static final int LONGEST_DETAIL = 160;

    public static SpecRow of(SpecDocument document) {
        Map<String, String> members = document.flatten();
        List<String> shown = switch (document.key().kind()) {
            case SERVER ->
                List.of(members.getOrDefault("type", "ssh"), join(members, " · ", "host", "namespace", "image"));
            case PLUGIN -> List.of(join(members, "", "path"), "");
            case INSTANCE -> List.of(join(members, ":", "host", "hosts", "port"), join(members, "", "user"));
            case MIDDLEWARE -> List.of(join(members, "", "type"), join(members, "", "url"));
            case INDEX -> List.of(join(members, " → ", "instance", "middleware"), tables(document));
            case TASK -> List.of(join(members, " → ", "instance", "middleware"), join(members, "", "rules"));
            case CONSUMER -> List.of(join(members, " → ", "source", "topic", "middleware"), join(members, "", "rules"));
            case DUMP ->
                List.of(
                        join(members, " → ", members.containsKey("instance") ? "instance" : "task", "middleware"),
                        join(members, " · ", "rules", "schedule"));
            case OFFLINE -> List.of(join(members, "", "task"), join(members, "", "files"));
        };
        String detail = shown.get(1);
        return new SpecRow(
                document.key(),
                shown.get(0),
                detail.length() > LONGEST_DETAIL ? detail.substring(0, LONGEST_DETAIL) + "…" : detail,
                members.getOrDefault("remark", ""),
                Secrets.abbreviate(document.key().id() + " " + members.values()).toLowerCase(Locale.ROOT));
    }

    private static String tables(SpecDocument index) {
        List<?> children = index.members().get("children") instanceof List<?> list ? list : List.of();
        return Stream.concat(Stream.of(index.members()), children.stream())
                .map(part -> String.valueOf(part instanceof Map<?, ?> members ? members.get("table") : part))
                .collect(Collectors.joining(" + "));
    }

    private static String join(Map<String, String> members, String separator, String... names) {
        return Stream.of(names)
                .filter(members::containsKey)
                .map(name -> Secrets.abbreviate(members.getOrDefault(name, "")).replaceFirst("^\\[(.*)]$", "$1"))
                .collect(Collectors.joining(separator));
    }
}
