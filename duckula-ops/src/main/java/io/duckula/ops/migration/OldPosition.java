package io.duckula.ops.migration;

import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the original's checkpoint into a position. It may repeat a transaction, and never skips one. */
final class OldPosition {
    private static final Pattern LONE_NUMBER = Pattern.compile("([0-9a-fA-F-]{36}):([1-9][0-9]{0,17})");

    private OldPosition() {}

    /** GTIDs are preferred, because they survive a failover. */
    static String of(OldNode checkpoint) {
        String gtids = gtids(checkpoint.text("gtids", ""), checkpoint.isYes("ishalf"));
        return gtids.isEmpty() ? checkpoint.required("fileName") + ":" + checkpoint.required("pos") : gtids;
    }

    /**
     * The transactions that were wholly sent; empty if the text does not tell. The original names the last transaction
     * first, and by {@code uuid:N} means {@code uuid:1-N}.
     */
    static String gtids(String written, boolean insideTransaction) {
        List<String> parts = List.of(written.replaceAll("\\s", "").split(",", -1));
        if (insideTransaction && !LONE_NUMBER.matcher(parts.get(0)).matches()) {
            return "";
        }
        StringJoiner sets = new StringJoiner(",");
        for (int i = 0; i < parts.size(); i++) {
            Matcher lone = LONE_NUMBER.matcher(parts.get(i));
            if (lone.matches()) {
                long last = Long.parseLong(lone.group(2)) - (insideTransaction && i == 0 ? 1 : 0);
                if (last > 0) {
                    sets.add(lone.group(1) + ":1-" + last);
                }
            } else if (!parts.get(i).isEmpty()) {
                sets.add(parts.get(i));
            }
        }
        return sets.toString();
    }
}
