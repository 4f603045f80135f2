package io.duckula.ops.migration;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** The specs that the old installation translates to, and what does not translate. */
final class Plan {
    private final SortedMap<SpecKey, Candidate> candidates = new TreeMap<>();
    private final List<Import.Remark> leftOut = new ArrayList<>();

    /** Adds a candidate, unless an equal one is there, and returns its id. */
    String add(Candidate candidate) {
        Candidate earlier = candidates.putIfAbsent(candidate.key(), candidate);
        if (earlier != null && !earlier.hasMembersOf(candidate)) {
            throw new InvalidInputException(
                    "Two different things would become " + candidate.key() + ".", "Rename one in the old console.");
        }
        return candidate.key().id();
    }

    /** Translates each node of a folder. One that cannot be translated is left out, and the others go on. */
    void translateEach(OldTree tree, String folder, Kind kind, Function<String, Candidate> translation) {
        for (String id : tree.ids(folder)) {
            try {
                add(translation.apply(id));
            } catch (InvalidInputException e) {
                leaveOut(kind + "/" + id, e.problem() + " " + e.cure());
            }
        }
    }

    void leaveOut(String subject, String reason) {
        leftOut.add(new Import.Remark(subject, reason));
    }

    void leaveOut(Candidate candidate, String reason) {
        candidates.remove(candidate.key());
        leaveOut(candidate.toString(), reason);
    }

    /** In the order of their kinds, so that each comes after those that it refers to. */
    List<Candidate> candidates() {
        return List.copyOf(candidates.values());
    }

    List<Import.Remark> leftOut() {
        return List.copyOf(leftOut);
    }
}
