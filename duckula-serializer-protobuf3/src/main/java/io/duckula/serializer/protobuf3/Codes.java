package io.duckula.serializer.protobuf3;

import io.duckula.plugin.Code;

/** The codes of the keys-only format's failures. */
final class Codes {
    static final Code NO_KEY = Code.of("keys-only-no-key");

    private Codes() {}
}
