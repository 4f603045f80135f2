package io.duckula.ops;

import io.duckula.common.Installation;
import io.duckula.common.job.LocalJob;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.ops.delivery.LookupContext;
import io.duckula.ops.wiring.JobSources;
import io.duckula.ops.wiring.StoredDefinition;
import io.duckula.plugin.DuckulaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Masks the dead letters of every job, also of those that are not started again and so never do it themselves. */
public final class LetterMasking {
    private static final Logger LOG = LoggerFactory.getLogger(LetterMasking.class);

    private LetterMasking() {}

    /** A job whose letters cannot be masked now is passed over, until its own start or the next call. */
    public static void run(SpecStore specs, Installation installation, Plugins plugins) {
        JobSources sources = new JobSources(specs.session(), specs, installation);
        for (JobSpec job : specs.readable(JobSpec.class)) {
            if (specs.session()
                    .children(specs.session().layout().deadLetters(job.kind().label(), job.id()))
                    .isEmpty()) {
                continue;
            }
            try {
                StoredDefinition definition = new StoredDefinition(job.key(), specs.session(), specs, sources, plugins);
                try (LookupContext context =
                        new LookupContext(new LocalJob("upgrade").context(), definition.lookups())) {
                    definition.letters(context).concealStored();
                }
            } catch (DuckulaException e) {
                LOG.warn("The dead letters of {} are not masked yet. {}", job.key(), e.describe());
            }
        }
    }
}
