package io.duckula.ops;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.Objects;

/** Reads specs in the form that may be shown and applied again. */
public final class Get {
    private final SpecStore store;

    public Get(SpecStore store) {
        this.store = store;
    }

    /**
     * One spec.
     *
     * @throws InvalidInputException if it does not exist
     */
    public SpecDocument one(SpecKey key) {
        return store.document(key);
    }

    /** The specs of a kind, sorted by id. */
    public List<SpecDocument> all(Kind kind) {
        return store.keys(kind).stream()
                .map(store::find)
                .filter(Objects::nonNull)
                .toList();
    }
}
