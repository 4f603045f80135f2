package io.duckula.dump.verify;

import io.duckula.common.request.RequestResult;
import io.duckula.common.text.MessageLimits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a comparison found.
 *
 * @param counts has every kind
 * @param sample the first few differences of each kind
 * @param remaining how many of those that were counted are not repaired
 * @param ahead how many repaired entries keep a version so high that the row's next change may be ignored
 *
 */
public record VerifyResult(
        long rows,
        long entries,
        Map<Difference.Kind, Long> counts,
        List<Difference> sample,
        long remaining,
        long ahead) {
    private static final int LONGEST_LINE = 500;

    public long count(Difference.Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    /** This result in its stored form. */
    public RequestResult.Comparison toComparison() {
        Map<String, Long> labelled = new LinkedHashMap<>();
        counts.forEach((kind, count) -> labelled.put(kind.label(), count));
        return new RequestResult.Comparison(
                rows,
                entries,
                labelled,
                remaining,
                sample.stream()
                        .map(each -> MessageLimits.shorten(each.describe(), LONGEST_LINE))
                        .toList());
    }

    /** The sum of all counts. */
    public long found() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
