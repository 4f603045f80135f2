package io.duckula.ops.api;

import io.duckula.plugin.Finding;
import java.util.List;

/**
 * A {@link Finding} as the API gives it.
 *
 * @param cure empty if all is well
 */
record Remark(Finding.Severity severity, String message, String cure) {
    static List<Remark> of(List<Finding> findings) {
        return findings.stream()
                .map(each -> new Remark(each.severity(), each.message(), each.cure()))
                .toList();
    }
}
