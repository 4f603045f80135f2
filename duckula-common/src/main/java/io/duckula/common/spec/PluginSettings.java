package io.duckula.common.spec;

import io.duckula.common.secret.Secret;
import io.duckula.plugin.Options;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** A spec, or a part of one, with settings that only its plugin understands. */
public interface PluginSettings {
    Map<String, Secret> settings();

    /** The options with secrets resolved now. It fails if this machine lacks a variable, a file or the key. */
    default Options options() {
        return options(Secret::resolve);
    }

    /** The options for validation on any machine: references that only the job can resolve stay as written. */
    default Options previewOptions() {
        return options(Secret::preview);
    }

    private Options options(Function<Secret, String> reader) {
        Map<String, String> options = new LinkedHashMap<>();
        settings().forEach((name, setting) -> options.put(name, reader.apply(setting)));
        return Options.of(options);
    }
}
