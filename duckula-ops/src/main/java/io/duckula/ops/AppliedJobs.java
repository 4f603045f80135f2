package io.duckula.ops;

import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.Draft;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.ops.delivery.Delivery;
import io.duckula.ops.preflight.Preflight;
import io.duckula.plugin.Finding;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The preflight of the jobs that an apply is about to store. A fault in the specs refuses them. Any other is a warning, since a
 * server may be out of this machine's reach, or be prepared before the job starts and judges it again.
 */
final class AppliedJobs {
    private final SpecStore specs;
    private final Plugins plugins;
    private final List<Draft> drafts;

    /** {@code documents} are the drafts as they would be stored. */
    AppliedJobs(SpecStore stored, Plugins plugins, List<Draft> drafts, List<SpecDocument> documents) {
        this.specs = stored.assuming(documents);
        this.plugins = plugins;
        this.drafts = drafts;
    }

    /**
     * Returns the warnings.
     *
     * @throws RefusedException if a job would do harm
     */
    List<Finding> check() {
        List<Finding> errors = new ArrayList<>();
        List<Finding> warnings = new ArrayList<>();
        Set<List<String>> unreachable = new HashSet<>();
        boolean indexesExist = drafts.stream().noneMatch(draft -> draft.spec().kind() == Kind.INDEX);
        for (Draft draft :
                drafts.stream().filter(each -> each.spec().kind().isJob()).toList()) {
            SpecKey key = draft.spec().key();
            Delivery delivery = Delivery.of(key, specs.withReferences(key));
            List<String> servers =
                    List.of(delivery.instanceId(), delivery.middleware().id());
            Preflight preflight = Preflight.of(key, specs, plugins);
            // Each attempt at a server behind a firewall takes seconds.
            for (Finding finding :
                    unreachable.contains(servers) ? preflight.ofSpec() : preflight.findings(indexesExist)) {
                Finding placed = finding.at(draft.place(finding.place().member()));
                if (Preflight.liesInSpecs(finding)) {
                    errors.add(placed);
                } else if (finding.isOutage()) {
                    unreachable.add(servers);
                    warnings.add(placed.asWarning()
                            .prefixed("It could not be checked fully, and is checked again when it starts. "));
                } else if (Preflight.isError(finding)) {
                    warnings.add(placed.asWarning().prefixed("It would not start from this machine now. "));
                }
            }
        }
        if (!errors.isEmpty()) {
            throw new RefusedException(errors);
        }
        return warnings;
    }
}
