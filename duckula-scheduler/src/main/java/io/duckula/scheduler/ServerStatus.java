package io.duckula.scheduler;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.duckula.common.spec.SpecKey;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A server as the leading scheduler last saw it.
 *
 * @param type as in its spec, such as {@code ssh}
 * @param version of duckula that it starts jobs from, or the name of its image
 * @param error why it is unhealthy, and how to fix that
 * @param jobs the jobs that the scheduler has placed on it
 */
public record ServerStatus(
        String id,
        String type,
        Health health,
        boolean drained,
        @Nullable Long freeMemoryMib,
        @Nullable String version,
        @Nullable String error,

        @JsonSerialize(contentUsing = ToStringSerializer.class)
        List<SpecKey> jobs) {
    /** Whether it can run jobs. */
    public enum Health {
        HEALTHY,
        UNHEALTHY,
        /** No console runs, or it has not had an answer yet. */
        UNKNOWN;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
