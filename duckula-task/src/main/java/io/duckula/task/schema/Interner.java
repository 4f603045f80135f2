package io.duckula.task.schema;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Keeps one instance of equal, immutable values for as long as it is in use, so that thousands of similar tables take
 * little more memory than one. Guava has the same, but duckula-embedded does not depend on it.
 *
 * @param <T> the type of the values
 */
public final class Interner<T> {
    private final Map<T, WeakReference<T>> instances = new WeakHashMap<>();

    public synchronized T intern(T value) {
        T equal = instances.computeIfAbsent(value, WeakReference::new).get();
        return equal == null ? value : equal;
    }
}
