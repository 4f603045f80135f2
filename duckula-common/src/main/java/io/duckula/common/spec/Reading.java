package io.duckula.common.spec;

import io.duckula.common.secret.Secret;
import io.duckula.common.secret.Secrets;
import io.duckula.plugin.Finding;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What is learnt while one document is read: its faults, and the line of each member. */
final class Reading {
    private final String file;
    private final int firstLine;
    private final Secrets secrets;
    private final Map<String, Integer> lines = new LinkedHashMap<>();
    private final SortedMap<Integer, List<Finding>> faults = new TreeMap<>();
    private @Nullable SpecKey key;

    Reading(String file, int firstLine, Secrets secrets) {
        this.file = file;
        this.firstLine = firstLine;
        this.secrets = secrets;
    }

    void identify(SpecKey identity) {
        key = identity;
    }

    void note(String member, int line) {
        lines.put(member, line);
    }

    Secret secret(String member, String written) {
        return new Secret(member, written, String.valueOf(key), secrets);
    }

    void refuse(int line, String problem, String cure) {
        faults.computeIfAbsent(line, unused -> new ArrayList<>()).add(Finding.error(place(line) + problem, cure));
    }

    /** The start of a message about a member, such as {@code shop.yaml:7: task/users: }. */
    String place(String member) {
        // An item of a member that was written as one text has no line of its own.
        return place(lines.getOrDefault(member, lines.getOrDefault(member.replaceFirst("\\.\\d+$", ""), firstLine)));
    }

    private String place(int line) {
        return (line == 0 ? "" : file + ":" + line + ": ") + (key == null ? "" : key + ": ");
    }

    Set<String> members() {
        return lines.keySet();
    }

    /** In the order of their lines. */
    List<Finding> faults() {
        return faults.values().stream().flatMap(List::stream).toList();
    }
}
