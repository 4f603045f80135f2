package io.duckula.ops.form;

import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore.Snapshot;
import io.duckula.common.text.Sha256;
import java.util.Collection;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Names what an editor saw, so that a change by someone else meanwhile is noticed. */
public final class Revision {

    /** Of a spec that does not exist. */
    public static final String NONE = "";

    private static final int BYTES = 8;

    private Revision() {}

    public static String of(@Nullable SpecDocument document) {
        return document == null ? NONE : digest(document.toYaml());
    }

    /** Of several specs together, stored or not. */
    public static String of(Collection<SpecKey> keys, Snapshot stored) {
        return digest(keys.stream()
                .sorted()
                .map(key -> key + "=" + of(stored.documents().get(key)))
                .collect(Collectors.joining(",")));
    }

    static String digest(String text) {
        return Sha256.hex(text, BYTES);
    }
}
