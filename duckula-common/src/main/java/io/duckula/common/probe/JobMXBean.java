package io.duckula.common.probe;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job's process over JMX, as {@code io.duckula:type=Job,kind=KIND,id=ID}. An attribute that is unknown is null. */
public interface JobMXBean {
    String getState();

    @Nullable
    String getPosition();

    /** The lag, in milliseconds. */
    @Nullable
    Long getDelayTime();

    /** The changes that the target has acknowledged. */
    long getCount();

    long getQueueBytes();

    long getRetries();

    @Nullable
    Integer getDeadLetters();

    @Nullable
    Integer getDriftWarnings();

    /** Every metric, by name. */
    Map<String, Long> getCounts();

    /** Stops the process cleanly, as SIGTERM does. */
    void stop();
}
