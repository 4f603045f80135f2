package io.duckula.engine;

import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecParser;
import io.duckula.common.spec.SpecStore.Snapshot;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The specs as they would be after an apply: the new ones laid over the stored ones. */
final class ProposedSpecs {
    private final SpecParser applied;
    private final Snapshot stored;
    private final Map<SpecKey, ParsedSpec> drafts = new LinkedHashMap<>();
    private final Map<SpecKey, Finding> unreadable = new HashMap<>();

    ProposedSpecs(SpecParser applied, Snapshot stored, Secrets secrets) {
        this.applied = applied;
        this.stored = stored;
        applied.drafts().forEach(draft -> drafts.put(draft.spec().key(), draft));
        stored.documents().forEach((key, document) -> {
            try {
                if (!applied.mayDeclare(key)) {
                    drafts.put(key, document.read(secrets));
                }
            } catch (FatalException e) {
                unreadable.put(key, Finding.error(e));
            }
        });
    }

    /** The new specs, and the stored ones that depend on them and so may stop being valid. */
    List<ParsedSpec> affected() {
        return drafts.values().stream()
                .filter(draft -> isAffected(draft.spec().key()))
                .toList();
    }

    boolean isAffected(SpecKey key) {
        ParsedSpec draft = drafts.get(key);
        return applied.mayDeclare(key)
                || (draft != null && draft.spec().references().stream().anyMatch(this::isAffected));
    }

    /** A spec, or null if it is missing or faulty. */
    <S extends Spec> @Nullable S find(Class<S> type, String id) {
        ParsedSpec draft = drafts.get(new SpecKey(Kind.of(type), id));
        return draft == null ? null : type.cast(draft.spec());
    }

    /** Every readable spec of a type. */
    <S extends Spec> List<S> all(Class<S> type) {
        return drafts.values().stream()
                .map(ParsedSpec::spec)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    /** Why a reference to this spec is wrong, or null if it is right or the fault has been reported elsewhere. */
    @Nullable
    Finding checkReference(SpecKey key) {
        if (applied.mayDeclare(key) || stored.documents().containsKey(key)) {
            return unreadable.get(key);
        }
        String nearest = UserInput.nearest(
                key.id(),
                drafts.keySet().stream()
                        .filter(other -> other.kind() == key.kind())
                        .map(SpecKey::id)
                        .toList());
        return Finding.error(
                "There is no " + key.kind() + " '" + key.id() + "'.",
                nearest != null ? "Did you mean '" + nearest + "'?" : "Apply it first, or together with this spec.");
    }
}
