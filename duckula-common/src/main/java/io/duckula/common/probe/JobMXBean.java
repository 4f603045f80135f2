package io.duckula.common.probe;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job's process over JMX, as {@code io.duckula:type=Job,kind=KIND,id=ID}. {@code CurPos}, {@code DelayTime}, {@code Count},
 * {@code SendNum} and {@code stop} keep the names of the original duckula. What is unknown is null.
 */
public interface JobMXBean {
    String getState();

    @Nullable
    String getPosition();

    /** The time at the source that delivery has reached, in seconds since the epoch. */
    @Nullable
    Long getCurPos();

    /** The lag, in milliseconds. */
    @Nullable
    Long getDelayTime();

    /** The changes that the target has acknowledged. */
    long getCount();

    /** The same as {@link #getCount}; the original's consumers called it so. */
    long getSendNum();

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
