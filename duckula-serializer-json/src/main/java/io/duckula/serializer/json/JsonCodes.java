package io.duckula.serializer.json;

import io.duckula.plugin.Code;

/** The codes of the JSON formats' failures. */
final class JsonCodes {
    static final Code VALUE = Code.of("debezium-value");

    private JsonCodes() {}
}
