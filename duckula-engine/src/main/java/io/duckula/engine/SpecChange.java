package io.duckula.engine;

import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What applying does to one spec. It holds no secret, not even an encrypted one. */
public record SpecChange(SpecKey key, Effect effect, List<Difference> differences) {
    /** What becomes of the stored spec. */
    public enum Effect {
        CREATED,
        CHANGED,
        UNCHANGED
    }

    /** One member that differs; null stands for its absence. */
    public record Difference(
            String member,
            @Nullable String before,
            @Nullable String after) {}

    /** The change from a stored spec, or from none, to another. */
    public static SpecChange between(@Nullable SpecDocument stored, SpecDocument applied) {
        Map<String, String> before = stored == null ? Map.of() : stored.flatten();
        Map<String, String> after = applied.flatten();
        List<Difference> differences = Stream.concat(after.keySet().stream(), before.keySet().stream())
                .distinct()
                .filter(member -> !Objects.equals(before.get(member), after.get(member)))
                .map(member -> new Difference(member, shown(before.get(member)), shown(after.get(member))))
                .toList();
        Effect effect = stored == null ? Effect.CREATED : differences.isEmpty() ? Effect.UNCHANGED : Effect.CHANGED;
        return new SpecChange(applied.key(), effect, differences);
    }

    private static @Nullable String shown(@Nullable String value) {
        return value == null ? null : Secrets.abbreviate(value);
    }
}
