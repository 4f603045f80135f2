package io.duckula.common.spec;

import java.util.List;

/** One thing that a user declared. Immutable; two readings of the same stored spec are equal. */
public interface Spec {
    String id();

    default Kind kind() {
        return Kind.of(getClass());
    }

    default SpecKey key() {
        return new SpecKey(kind(), id());
    }

    /** The specs that this one names itself. */
    default List<SpecKey> references() {
        return List.of();
    }
}
