package io.duckula.engine.repair;

import io.duckula.common.legacy.LegacyValues;
import io.duckula.common.pipeline.BadRows;
import io.duckula.engine.job.JobRows;
import io.duckula.engine.job.ResolvedJob;
import io.duckula.engine.transform.OpenTransforms;
import io.duckula.engine.transform.Transforms;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.Transformer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The filters and plugins of rows that are not those of the job that writes them: a dump's, or a consumer's together with those
 * of the task before its topic.
 */
final class OwnStages implements AutoCloseable {
    private final OpenTransforms opened;
    private final List<Transformer> all = new ArrayList<>();
    private @Nullable BadRows parking;
    private boolean theJobsOwn;

    private OwnStages(OpenTransforms opened) {
        this.opened = opened;
    }

    static OwnStages of(JobRows rows, ResolvedJob writer, PluginContext context) {
        OwnStages stages = new OwnStages(new OpenTransforms(writer.engine(), context));
        ResolvedJob subject = rows.job();
        stages.theJobsOwn = rows.task() == null && subject.key().equals(writer.key());
        try {
            Transforms ofTask = rows.upstream();
            List<Transformer> upstream = ofTask == null ? List.of() : stages.open(ofTask);
            if (!stages.theJobsOwn) {
                stages.open(subject.transforms());
            }
            if (subject.config().parksBadRows()) {
                // A letter must hold no more than the topic would have.
                BadRows letters = subject.letters(context).forRowsReadAgain();
                stages.parking = (change, reason) ->
                        Transforms.pass(change, upstream).forEach(sent -> letters.park(sent, reason));
            }
            return stages;
        } catch (RuntimeException e) {
            stages.close();
            throw e;
        }
    }

    private List<Transformer> open(Transforms job) {
        List<Transformer> stages = opened.of(List.of(job));
        all.addAll(stages);
        if (job.config().legacyValues()) {
            all.add(new LegacyValues());
        }
        return stages;
    }

    /** Null if the rows pass those of the writing job's pipeline. */
    @Nullable
    List<Transformer> all() {
        return theJobsOwn ? null : List.copyOf(all);
    }

    /** Null unless bad rows are parked. */
    @Nullable
    BadRows parking() {
        return parking;
    }

    @Override
    public void close() {
        opened.close();
    }
}
