package io.duckula.consumer;

import io.duckula.plugin.Code;

/** The codes of reading a Kafka topic. */
final class ConsumerCodes {
    static final Code COMMIT = Code.of("consumer-commit");
    static final Code GAP = Code.of("consumer-gap");
    static final Code GROUP_ACTIVE = Code.of("consumer-group-active");
    static final Code HEADER = Code.of("consumer-header");
    static final Code NO_TOPIC = Code.of("consumer-no-topic");

    private ConsumerCodes() {}
}
