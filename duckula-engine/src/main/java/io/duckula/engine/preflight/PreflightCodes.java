package io.duckula.engine.preflight;

import io.duckula.plugin.Code;
import java.util.Set;

/** The codes of the preflight's findings. docs/troubleshooting.md explains each. */
final class PreflightCodes {
    static final Code DUMP_ERASES_COLUMNS = Code.of("dump-erases-columns");
    static final Code EMBED_INDEX_MISSING = Code.of("embed-index-missing");
    static final Code EMBED_NOT_SENT = Code.of("embed-not-sent");
    static final Code EMBED_UNFIT = Code.of("embed-unfit");
    static final Code LEGACY_VALUES = Code.of("legacy-values");
    static final Code FILTER_ESCAPED = Code.of("filter-escaped");
    static final Code FILTER_GENERATED_COLUMN = Code.of("filter-generated-column");
    static final Code FILTER_NO_TABLE = Code.of("filter-no-table");
    static final Code FILTER_UNVERIFIED = Code.of("filter-unverified");
    static final Code KEY_CLASH = Code.of("key-clash");
    static final Code KEY_NOT_UNIQUE = Code.of("key-not-unique");
    static final Code NOT_CHECKED = Code.of("not-checked");
    static final Code RULE_ITEM_IGNORED = Code.of("rule-item-ignored");
    static final Code RULE_SHADOWED = Code.of("rule-shadowed");
    static final Code TARGET_CYCLE = Code.of("target-cycle");
    static final Code TARGET_IS_SOURCE = Code.of("target-is-source");
    static final Code TIME_ZONE_AMBIGUOUS = Code.of("time-zone-ambiguous");

    /** The faults that lie in the specs themselves. Any other may be mended on a server between an apply and a start. */
    static final Set<Code> OF_SPECS = Set.of(
            DUMP_ERASES_COLUMNS,
            EMBED_NOT_SENT,
            FILTER_ESCAPED,
            FILTER_GENERATED_COLUMN,
            FILTER_NO_TABLE,
            KEY_CLASH,
            KEY_NOT_UNIQUE,
            RULE_ITEM_IGNORED,
            RULE_SHADOWED,
            TARGET_CYCLE,
            TARGET_IS_SOURCE);

    private PreflightCodes() {}
}
