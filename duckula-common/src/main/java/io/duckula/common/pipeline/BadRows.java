package io.duckula.common.pipeline;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;

/** Keeps the changes that can never be delivered as they are, so that the job can go on past them. */
@FunctionalInterface
public interface BadRows {
    /**
     * Returns once the change is stored durably. Parking the same change again stores nothing more.
     *
     * @param change as the source emitted it
     * @throws RetriableException to be called again after a pause
     * @throws BadRowException if the change cannot be kept, which stops the job
     */
    void park(Change change, BadRowException reason);
}
