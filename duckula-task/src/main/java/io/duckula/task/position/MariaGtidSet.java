package io.duckula.task.position;

import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * MariaDB's GTID state: the last transaction that each server wrote in each domain. Sequence numbers rise within a
 * domain, as {@code gtid_strict_mode} enforces, so a domain's highest stands for all before it, and only that is printed.
 */
record MariaGtidSet(List<Gtid> latest) implements GtidSet {
    static final Pattern GTID_TEXT = Pattern.compile("([0-9]{1,10})-([0-9]{1,10})-([0-9]{1,19})");

    static GtidSet parse(String text) {
        GtidSet set = new MariaGtidSet(List.of());
        for (String part : text.split(",", -1)) {
            Matcher gtid = GTID_TEXT.matcher(part.strip());
            if (gtid.matches()) {
                String source = Long.parseLong(gtid.group(1)) + "-" + Long.parseLong(gtid.group(2));
                set = set.plus(new Gtid(source, Long.parseUnsignedLong(gtid.group(3)), true));
            } else if (!part.isBlank()) {
                throw new InvalidInputException(
                        "'" + part.strip() + "' is not a MariaDB GTID.",
                        "Write the position as SELECT @@gtid_binlog_pos prints it, such as 0-1-57.");
            }
        }
        return set;
    }

    private static long domainOf(Gtid gtid) {
        return Long.parseLong(gtid.source(), 0, gtid.source().indexOf('-'), 10);
    }

    private static boolean reaches(Gtid own, Gtid wanted) {
        return Long.compareUnsigned(own.number(), wanted.number()) >= 0;
    }

    private Collection<Gtid> highestPerDomain() {
        Map<Long, Gtid> highest = new TreeMap<>();
        latest.forEach(gtid -> highest.merge(domainOf(gtid), gtid, (one, other) -> reaches(one, other) ? one : other));
        return highest.values();
    }

    @Override
    public boolean isEmpty() {
        return latest.isEmpty();
    }

    @Override
    public boolean contains(Gtid gtid) {
        return latest.stream().anyMatch(own -> domainOf(own) == domainOf(gtid) && reaches(own, gtid));
    }

    @Override
    public boolean covers(GtidSet other) {
        return other.isEmpty()
                || (other instanceof MariaGtidSet set && set.latest.stream().allMatch(this::contains));
    }

    /** A promoted replica reuses the sequence numbers that it never received, under its own server id. */
    @Override
    public boolean holds(GtidSet other) {
        return other.minus(this).isEmpty();
    }

    @Override
    public GtidSet plus(Gtid gtid) {
        List<Gtid> result = new ArrayList<>(latest.size() + 1);
        for (Gtid own : latest) {
            if (!own.source().equals(gtid.source())) {
                result.add(own);
            } else if (reaches(own, gtid)) {
                return this;
            }
        }
        result.add(gtid);
        return new MariaGtidSet(result);
    }

    @Override
    public GtidSet plus(GtidSet other) {
        GtidSet result = this;
        if (other instanceof MariaGtidSet set) {
            for (Gtid gtid : set.latest) {
                result = result.plus(gtid);
            }
        }
        return result;
    }

    @Override
    public GtidSet minus(GtidSet other) {
        List<Gtid> held = other instanceof MariaGtidSet set ? set.latest : List.of();
        return new MariaGtidSet(highestPerDomain().stream()
                .filter(own -> held.stream().noneMatch(it -> it.source().equals(own.source()) && reaches(it, own)))
                .toList());
    }

    @Override
    public GtidSet withoutSourceOf(Gtid gtid) {
        return new MariaGtidSet(
                latest.stream().filter(own -> domainOf(own) != domainOf(gtid)).toList());
    }

    @Override
    public String toString() {
        return highestPerDomain().stream().map(Gtid::toString).collect(Collectors.joining(","));
    }
}
