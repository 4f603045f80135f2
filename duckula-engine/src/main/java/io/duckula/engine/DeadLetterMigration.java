package io.duckula.engine;

import io.duckula.common.job.LocalJob;
import io.duckula.common.spec.JobSpec;
import io.duckula.engine.config.EngineContext;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.transform.LookupContext;
import io.duckula.plugin.DuckulaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Masks the dead letters of every job, also of those that are not started again and so never do it themselves. */
final class DeadLetterMigration {
    private static final Logger LOG = LoggerFactory.getLogger(DeadLetterMigration.class);

    private DeadLetterMigration() {}

    /** A job whose letters cannot be masked now is passed over, until its own start or the next call. */
    static void run(EngineContext engine) {
        for (JobSpec job : engine.specs().readable(JobSpec.class)) {
            String folder = engine.session().layout().deadLetters(job.kind().label(), job.id());
            if (engine.session().children(folder).isEmpty()) {
                continue;
            }
            try {
                ResolvedJob resolved = ResolvedJob.of(job.key(), engine);
                try (LookupContext context = new LookupContext(
                        new LocalJob("upgrade").context(),
                        engine.queries(resolved.config().instance()))) {
                    resolved.letters(context).maskStored();
                }
            } catch (DuckulaException e) {
                LOG.warn("The dead letters of {} are not masked yet. {}", job.key(), e.describe());
            }
        }
    }
}
