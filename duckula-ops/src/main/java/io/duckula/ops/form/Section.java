package io.duckula.ops.form;

/** The parts of a form, in their order. All but the first start folded, unless they hold a value or a fault. */
public enum Section {
    MAIN,
    FILTERS,
    TLS,
    SCHEDULE,
    PLACEMENT,
    ADVANCED
}
