package io.duckula.cli;

import io.duckula.plugin.Code;

/** The codes of {@code tail}. */
final class TailCodes {
    static final Code INTERRUPTED = Code.of("tail-interrupted");
    static final Code OUTPUT = Code.of("tail-output");

    private TailCodes() {}
}
