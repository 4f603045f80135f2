package io.duckula.common.spec;

import io.duckula.common.secret.Secret;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A business plugin that a job runs: its name, and the settings that it judges. */
public record PluginChoice(String name, Map<String, Secret> settings) implements PluginSettings {
    /** Reads the member {@code plugins}: a list of names, or of mappings of {@code name} and options. */
    static List<PluginChoice> read(FieldReader job) {
        return job.numbered("plugins", "name").stream()
                .map(item -> new PluginChoice(item.required("name").toLowerCase(Locale.ROOT), item.rest(List.of())))
                .toList();
    }
}
