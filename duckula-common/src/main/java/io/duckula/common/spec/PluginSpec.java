package io.duckula.common.spec;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A plugin that is registered rather than dropped into the data directory.
 *
 * @param path a jar, or a folder of jars; if relative, from the data directory
 * @param build the checksum that its jars must have, so that no machine runs another build; null if any will do
 */
public record PluginSpec(
        String id,
        Path path,
        @Nullable String build,
        @Nullable String remark) implements Spec {
    static PluginSpec read(String id, FieldReader members) {
        return new PluginSpec(
                id,
                members.required("path", FieldValues::path, Path.of("")),
                members.optional("build", text -> text),
                members.optional("remark", text -> text));
    }
}
