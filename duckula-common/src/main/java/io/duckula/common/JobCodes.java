package io.duckula.common;

import io.duckula.plugin.Code;

/** The codes of the failures of the job host, whatever the job reads and writes. docs/troubleshooting.md explains each. */
public final class JobCodes {
    public static final Code BAD_ROW = Code.of("bad-row");
    public static final Code BUSY = Code.of("busy");
    public static final Code EXISTS = Code.of("exists");
    public static final Code DEAD_LETTER_KEPT = Code.of("dead-letter-kept");
    public static final Code DEAD_LETTER_NOT_STORED = Code.of("dead-letter-not-stored");
    public static final Code INDEX_REBUILDING = Code.of("index-rebuilding");
    public static final Code INTERRUPTED = Code.of("interrupted");
    public static final Code MEMBER_MISSING = Code.of("member-missing");
    public static final Code NOT_RUNNING = Code.of("not-running");
    public static final Code OUT_OF_MEMORY = Code.of("out-of-memory");
    public static final Code PLUGIN_DEFECT = Code.of("plugin-defect");
    public static final Code PROCESS_DIED = Code.of("process-died");
    public static final Code SPEC_UNUSABLE = Code.of("spec-unusable");
    public static final Code TARGET_SILENT = Code.of("target-silent");
    public static final Code UNEXPECTED = Code.of("unexpected");

    public static final Code CHECKPOINT_BEHIND = Code.of("checkpoint-behind");
    public static final Code FENCED = Code.of("fenced");

    public static final Code REQUEST_CANCELLED = Code.of("request-cancelled");

    public static final Code OLD_RELEASE = Code.of("old-release");

    private JobCodes() {}
}
