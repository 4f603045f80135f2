package io.duckula.common;

import io.duckula.plugin.Code;

/** The codes of what can go wrong on the machine that a process runs on. */
public final class MachineCodes {
    public static final Code DATA_FOLDER = Code.of("machine-data-folder");
    public static final Code DISK = Code.of("machine-disk");
    public static final Code PORT = Code.of("machine-port");
    public static final Code INTERRUPTED = Code.of("machine-interrupted");

    private MachineCodes() {}
}
