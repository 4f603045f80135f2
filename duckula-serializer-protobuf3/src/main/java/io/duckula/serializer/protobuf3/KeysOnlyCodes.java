package io.duckula.serializer.protobuf3;

import io.duckula.plugin.Code;

/** The codes of the keys-only format's failures. */
final class KeysOnlyCodes {
    static final Code NO_KEY = Code.of("keys-only-no-key");

    private KeysOnlyCodes() {}
}
