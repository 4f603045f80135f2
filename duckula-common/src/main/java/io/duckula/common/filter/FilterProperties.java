package io.duckula.common.filter;

import io.duckula.common.text.PropertiesFile;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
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
        return of(PropertiesFile.parse("filters", UserInput.trim(text)));
    }

    /** As {@link #parse}, for a file. */
    public static List<Filter> of(PropertiesFile file) {
        return file.map(FilterProperties::filter);
    }

    private static Filter filter(String key, String value) {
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
}
