package io.duckula.ops.migration;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.SpecText;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A spec that is being put together, with what its operator should know. It holds secrets in the clear. */
final class Candidate {
    private final SpecKey key;
    private final Map<String, Object> members = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();

    Candidate(Kind kind, String id) {
        this.key = new SpecKey(kind, id);
    }

    /** An id for something that had none, from the words that describe it. */
    static String id(String... words) {
        return String.join("-", words).replaceAll("[^\\p{L}\\p{Nd}_.-]+", "-");
    }

    SpecKey key() {
        return key;
    }

    /** Sets a member, unless the value is null or an empty map. */
    Candidate set(String member, @Nullable Object value) {
        if (value != null && !Map.of().equals(value)) {
            members.put(member, value);
        }
        return this;
    }

    boolean hasMembersOf(Candidate other) {
        return members.equals(other.members);
    }

    void note(String note) {
        notes.add(note);
    }

    List<String> notes() {
        return List.copyOf(notes);
    }

    /** Named after its key, so that each error of an apply tells which candidate it is about. */
    SpecText text() {
        return new SpecText(key.toString(), new SpecDocument(key, members).toYaml());
    }

    @Override
    public String toString() {
        return key.toString();
    }
}
