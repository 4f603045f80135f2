package io.duckula.common.pipeline;

import io.duckula.plugin.RetriableException;

/** Where one part of a job shows that it is retrying. Safe from any thread. */
public interface OutageListener {
    /** Shows an outage. */
    void retrying(RetriableException outage);

    /** Ends the outage that {@link #retrying} showed, if there is one. */
    void recovered();
}
