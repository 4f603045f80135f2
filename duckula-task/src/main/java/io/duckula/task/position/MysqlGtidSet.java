package io.duckula.task.position;

import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** MySQL's GTID set: intervals of numbers for each UUID and tag. */
public final class MysqlGtidSet implements GtidSet {
    static final Pattern UUID_TEXT = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Pattern TAG = Pattern.compile("[a-z_][a-z0-9_]{0,31}");
    private static final Pattern INTERVAL = Pattern.compile("([0-9]{1,19})(?:-([0-9]{1,19}))?");
    private static final long[] NO_INTERVALS = {};

    /** Sorted, so that a UUID's untagged intervals come before its tagged ones. */
    private final String[] sources;

    /** For each source, sorted pairs of a first number and the one after the last, which neither overlap nor touch. */
    private final long[][] intervals;

    private final long size;

    private MysqlGtidSet(String[] sources, long[][] intervals, long size) {
        this.sources = sources;
        this.intervals = intervals;
        this.size = size;
    }

    /** Collects intervals in any order. */
    public static final class Builder {
        private final SortedMap<String, List<long[]>> bySource = new TreeMap<>();

        /** Adds the numbers from {@code first} up to but without {@code end}. */
        public Builder add(String source, long first, long end) {
            if (first < end) {
                bySource.computeIfAbsent(source, unused -> new ArrayList<>()).add(new long[] {first, end});
            }
            return this;
        }

        private Builder addAll(MysqlGtidSet set, Predicate<String> sourceFilter) {
            for (int s = 0; s < set.sources.length; s++) {
                for (int i = 0; i < set.intervals[s].length && sourceFilter.test(set.sources[s]); i += 2) {
                    add(set.sources[s], set.intervals[s][i], set.intervals[s][i + 1]);
                }
            }
            return this;
        }

        public MysqlGtidSet build() {
            long[][] merged = bySource.values().stream().map(Builder::merge).toArray(long[][]::new);
            long size = 0;
            for (long[] pairs : merged) {
                for (int i = 0; i < pairs.length; i += 2) {
                    size += pairs[i + 1] - pairs[i];
                }
            }
            return new MysqlGtidSet(bySource.keySet().toArray(String[]::new), merged, size);
        }

        private static long[] merge(List<long[]> unsorted) {
            unsorted.sort(Comparator.comparingLong(pair -> pair[0]));
            long[] pairs = new long[unsorted.size() * 2];
            int used = 0;
            for (long[] pair : unsorted) {
                if (used > 0 && pair[0] <= pairs[used - 1]) {
                    pairs[used - 1] = Math.max(pairs[used - 1], pair[1]);
                } else {
                    pairs[used++] = pair[0];
                    pairs[used++] = pair[1];
                }
            }
            return Arrays.copyOf(pairs, used);
        }
    }

    static MysqlGtidSet parse(String text) {
        Builder builder = new Builder();
        // The mysql client prints the line breaks inside a set as a backslash and an n.
        for (String part : text.toLowerCase(Locale.ROOT).replace("\\n", "").split(",", -1)) {
            if (!part.isBlank()) {
                parseServer(part.strip(), builder);
            }
        }
        return builder.build();
    }

    private static void parseServer(String part, Builder builder) {
        String[] pieces = part.split(":", -1);
        String uuid = pieces[0].strip();
        if (!UUID_TEXT.matcher(uuid).matches() || pieces.length < 2) {
            throw malformed(part);
        }
        String source = uuid;
        for (int i = 1; i < pieces.length; i++) {
            String piece = pieces[i].strip();
            Matcher interval = INTERVAL.matcher(piece);
            if (interval.matches()) {
                long first = Long.parseUnsignedLong(interval.group(1));
                long last = interval.group(2) == null ? first : Long.parseUnsignedLong(interval.group(2));
                if (first < 1 || last < first || last == Long.MAX_VALUE) {
                    throw malformed(part);
                }
                builder.add(source, first, last + 1);
            } else if (TAG.matcher(piece).matches() && i + 1 < pieces.length) {
                source = uuid + ":" + piece;
            } else {
                throw malformed(part);
            }
        }
    }

    private static InvalidInputException malformed(String part) {
        return new InvalidInputException(
                "'" + part + "' is not part of a MySQL GTID set.",
                "Write the set as SELECT @@gtid_executed prints it, such as 3e11fa47-71ca-11e1-9e33-c80aa9429562:1-57.");
    }

    /** The number of transactions. */
    public long size() {
        return size;
    }

    @Override
    public boolean isEmpty() {
        return sources.length == 0;
    }

    private long[] intervalsOf(String source) {
        int index = Arrays.binarySearch(sources, source);
        return index < 0 ? NO_INTERVALS : intervals[index];
    }

    @Override
    public boolean contains(Gtid gtid) {
        int index = Arrays.binarySearch(intervalsOf(gtid.source()), gtid.number());
        return index >= 0 ? index % 2 == 0 : ~index % 2 == 1;
    }

    @Override
    public boolean covers(GtidSet other) {
        return other.isEmpty()
                || (other instanceof MysqlGtidSet set
                        && set.size <= size
                        && set.minus(this).isEmpty());
    }

    @Override
    public GtidSet plus(Gtid gtid) {
        int index = Arrays.binarySearch(sources, gtid.source());
        if (index < 0 || intervals[index][intervals[index].length - 1] != gtid.number()) {
            return new Builder()
                    .addAll(this, source -> true)
                    .add(gtid.source(), gtid.number(), gtid.number() + 1)
                    .build();
        }
        // Nearly every transaction extends its source's last interval.
        long[] extended = Arrays.copyOf(intervals[index], intervals[index].length);
        extended[extended.length - 1]++;
        long[][] copy = Arrays.copyOf(intervals, intervals.length);
        copy[index] = extended;
        return new MysqlGtidSet(sources, copy, size + 1);
    }

    @Override
    public GtidSet plus(GtidSet other) {
        return other instanceof MysqlGtidSet set
                ? new Builder()
                        .addAll(this, source -> true)
                        .addAll(set, source -> true)
                        .build()
                : this;
    }

    @Override
    public GtidSet minus(GtidSet other) {
        if (!(other instanceof MysqlGtidSet set)) {
            return this;
        }
        Builder rest = new Builder();
        for (int s = 0; s < sources.length; s++) {
            long[] removed = set.intervalsOf(sources[s]);
            int next = 0;
            for (int i = 0; i < intervals[s].length; i += 2) {
                long first = intervals[s][i];
                long end = intervals[s][i + 1];
                while (next < removed.length && removed[next + 1] <= first) {
                    next += 2;
                }
                for (int r = next; r < removed.length && removed[r] < end; r += 2) {
                    rest.add(sources[s], first, removed[r]);
                    first = removed[r + 1];
                }
                rest.add(sources[s], first, end);
            }
        }
        return rest.build();
    }

    @Override
    public GtidSet withoutSourceOf(Gtid gtid) {
        if (sources.length == 1 && sources[0].equals(gtid.source())) {
            return new MysqlGtidSet(new String[0], new long[0][], 0);
        }
        String uuid = uuidOf(gtid.source());
        return new Builder().addAll(this, source -> !source.startsWith(uuid)).build();
    }

    private static String uuidOf(String source) {
        int colon = source.indexOf(':');
        return colon < 0 ? source : source.substring(0, colon);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MysqlGtidSet set
                && Arrays.equals(sources, set.sources)
                && Arrays.deepEquals(intervals, set.intervals);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(sources) * 31 + Arrays.deepHashCode(intervals);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int s = 0; s < sources.length; s++) {
            String uuid = uuidOf(sources[s]);
            if (s > 0 && sources[s - 1].startsWith(uuid)) {
                text.append(sources[s], uuid.length(), sources[s].length());
            } else {
                text.append(s > 0 ? "," : "").append(sources[s]);
            }
            for (int i = 0; i < intervals[s].length; i += 2) {
                text.append(':').append(intervals[s][i]);
                if (intervals[s][i + 1] - intervals[s][i] > 1) {
                    text.append('-').append(intervals[s][i + 1] - 1);
                }
            }
        }
        return text.toString();
    }
}
