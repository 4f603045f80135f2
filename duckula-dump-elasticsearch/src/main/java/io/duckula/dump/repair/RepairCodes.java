package io.duckula.dump.repair;

import io.duckula.plugin.Code;

/** The codes of loads and repairs. */
public final class RepairCodes {
    public static final Code DRIFT = Code.of("drift");
    public static final Code NOT_OWNED = Code.of("area-not-owned");
    public static final Code HIDDEN = Code.of("table-hidden");
    public static final Code CANNOT_DELETE = Code.of("cannot-delete");

    public static final Code PAUSED = Code.of("repair-waits");

    private RepairCodes() {}
}
