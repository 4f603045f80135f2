package io.duckula.common.filter;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the properties text in which duckula 2 and early duckula 3 keep filters. */
public final class FilterProperties {
    private static final String NAME = "([^.]+)\\.";
    private static final String KIND = "([a-zA-Z]+)(?:\\.[0-9]+)?";
    private static final Pattern SECOND = Pattern.compile("(?i)duckula\\.busi\\.filter\\." + NAME.repeat(3) + KIND);
    private static final Pattern THIRD =
            Pattern.compile("(?i)common\\.binlog\\.alone\\.filter\\." + NAME.repeat(4) + KIND);
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_-]*[\\p{L}\\p{N}]");

    private FilterProperties() {}

    /**
     * The filters in the order written. A key that is given twice counts twice, and one that is no filter's is refused:
     * passing over either would let rows through.
     *
     * @throws InvalidInputException naming the key
     */
    public static List<Filter> parse(String text) {
        Collector lines = new Collector();
        try {
            lines.load(new StringReader(UserInput.trim(text)));
        } catch (IOException | IllegalArgumentException e) {
            throw new InvalidInputException(
                    "The filters have a backslash and u without four hexadecimal digits after them.",
                    "Write each backslash twice.",
                    e);
        }
        return List.copyOf(lines.filters);
    }

    private static Filter filter(String key, String value) {
        if ((key + value).indexOf('\ufffd') >= 0) {
            throw new InvalidInputException(
                    "A filter is not in UTF-8; it may be in GBK or Windows-1252.", "Save the filters as UTF-8.");
        }
        Matcher second = SECOND.matcher(key);
        if (second.matches()) {
            return Filter.of(exactly(second.group(1), second.group(2)), second.group(4), second.group(3), value);
        }
        Matcher third = THIRD.matcher(key);
        if (!third.matches()) {
            throw new InvalidInputException(
                    UserInput.quote(key) + " is not the key of a filter.",
                    "Write duckula.busi.filter.DATABASE.TABLE.COLUMN.KIND=VALUE on each line, with _ for no column; or"
                            + " a list of {table, kind, column, value}.");
        }
        String drds = third.group(3).equals("_") ? "" : third.group(3);
        return Filter.of(logical(third.group(1), third.group(2), drds), third.group(5), third.group(4), value);
    }

    private static String exactly(String database, String table) {
        return PLAIN_NAME.matcher(database).matches()
                        && PLAIN_NAME.matcher(table).matches()
                ? database + "." + table
                : Pattern.quote(database) + "`" + Pattern.quote(table);
    }

    /** The key must have a DRDS part, so {@code no} also stands for a database that is not behind DRDS at all. */
    private static String logical(String database, String table, String drds) {
        if (drds.isEmpty()) {
            return database + "`" + table;
        }
        return drds.equalsIgnoreCase("no")
                ? database + "|(?:" + database + ")_[0-9a-zA-Z]{4}_[0-9]{2,}`" + table
                : database + "`" + table + "`" + drds;
    }

    /** Takes each line as the JDK reads it, where a map would lose their order and all but the last of a key. */
    private static final class Collector extends Properties {
        private static final long serialVersionUID = 1;

        private final transient List<Filter> filters = new ArrayList<>();

        @Override
        public synchronized Object put(Object key, Object value) {
            filters.add(filter(UserInput.trim(key.toString()), UserInput.trim(value.toString())));
            return value;
        }
    }
}
