package io.duckula.format;

import io.duckula.plugin.Code;

/** The codes of the message formats. */
public final class FormatCodes {
    public static final Code DISK = Code.of("format-disk");
    public static final Code NO_DDL = Code.of("format-no-ddl");
    public static final Code TOO_LARGE = Code.of("format-too-large");
    public static final Code UNREADABLE = Code.of("format-unreadable");
    public static final Code INCOMPLETE_ROW = Code.of("format-incomplete-row");
    public static final Code WRITE_ONLY = Code.of("format-write-only");

    private FormatCodes() {}
}
