package io.duckula.common.rule;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;

/** How a DRDS cluster names the physical databases and tables behind a logical one. */
enum Drds {
    /** The rule has no DRDS part. */
    ABSENT("", ""),
    DBTB(Drds.SHARD, Drds.SHARD),
    DB(Drds.SHARD, "_[0-9a-zA-Z]{4}"),
    NO(Drds.SHARD, "");

    private static final String SHARD = "_[0-9a-zA-Z]{4}_[0-9]{2,}";

    final String databaseSuffix;
    final String tableSuffix;

    Drds(String databaseSuffix, String tableSuffix) {
        this.databaseSuffix = databaseSuffix;
        this.tableSuffix = tableSuffix;
    }

    static Drds parse(String written, int ruleNumber) {
        return switch (UserInput.fold(written)) {
            case "dbtb" -> DBTB;
            case "db" -> DB;
            case "no" -> NO;
            default ->
                throw new InvalidInputException(
                        "Rule " + ruleNumber + " has the unknown DRDS part " + UserInput.quote(UserInput.trim(written))
                                + ".",
                        "Write dbtb, db or no, or leave the part out: database`table`{}.");
        };
    }
}
