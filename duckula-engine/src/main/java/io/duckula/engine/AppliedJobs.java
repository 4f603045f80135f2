package io.duckula.engine;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.ParsedSpec;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.config.JobConfig;
import io.duckula.engine.preflight.Preflight;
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
    private final EngineContext engine;
    private final List<ParsedSpec> drafts;

    /** {@code documents} are the drafts as they would be stored. */
    AppliedJobs(EngineContext proposed, List<ParsedSpec> drafts, List<SpecDocument> documents) {
        this.engine = proposed.assuming(documents);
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
        for (ParsedSpec draft :
                drafts.stream().filter(each -> each.spec().kind().isJob()).toList()) {
            SpecKey key = draft.spec().key();
            JobConfig config = engine.config(key);
            List<String> servers =
                    List.of(config.instanceId(), config.middleware().id());
            Preflight preflight = Preflight.of(key, engine);
            // Each attempt at a server behind a firewall takes seconds.
            for (Finding finding :
                    unreachable.contains(servers) ? preflight.ofSpec() : preflight.findings(indexesExist)) {
                Finding placed = draft.locate(finding, finding.place().member());
                if (Preflight.liesInSpecs(finding)) {
                    errors.add(placed);
                } else if (finding.isOutage()) {
                    unreachable.add(servers);
                    warnings.add(placed.asWarning()
                            .prefixed("It could not be checked fully, and is checked again when it starts. "));
                } else if (finding.isError()) {
                    warnings.add(placed.asWarning().prefixed("It would not start from this machine now. "));
                }
            }
        }
        RefusedException.throwIfAny(errors);
        return warnings;
    }
}
