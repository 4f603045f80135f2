package io.duckula.common.spec;

import org.jspecify.annotations.Nullable;

/** A spec that can be run. It has changed when {@link SpecStore#withReferences} gives something else. */
public interface JobSpec extends Spec {
    Placement placement();

    /** Null if the spec does not say; a job that is based on a task then does as that task, and any other stops. */
    default @Nullable OnBadRow onBadRow() {
        return null;
    }
}
