package io.duckula.common.spec;

import io.duckula.common.secret.Secret;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A target.
 *
 * @param type the name of its receiver plugin, which judges the settings
 * @param settings every member but kind, id and type, with nested names joined by dots
 */
public record MiddlewareSpec(String id, String type, Map<String, Secret> settings) implements Spec, PluginSettings {
    static MiddlewareSpec read(String id, FieldReader members) {
        String type = members.required("type").toLowerCase(Locale.ROOT);
        List<String> usual =
                List.of("url", "user", "password", "tls.mode", "tls.ca", "tls.cert", "tls.key", "properties");
        return new MiddlewareSpec(id, type, members.rest(usual));
    }

    /** Whether both name one target. It resolves no secret but the urls, since the other's may be on another machine. */
    public boolean isSameTarget(MiddlewareSpec other) {
        return id.equals(other.id) || (type.equals(other.type) && Objects.equals(url(), other.url()));
    }

    private @Nullable String url() {
        Secret url = settings.get("url");
        return url == null ? null : url.resolve();
    }
}
