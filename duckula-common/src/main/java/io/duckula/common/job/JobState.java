package io.duckula.common.job;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/**
 * What a job is doing. A run begins as {@link #STARTING}, moves between {@link #RUNNING} and {@link #RETRYING}, and ends
 * as {@link #STOPPED}, {@link #FAILED} or {@link #FINISHED}.
 */
public enum JobState {
    /** It holds the lock, and is fixing its start and connecting. */
    STARTING,
    RUNNING,
    /** It waits for something that is down. */
    RETRYING,
    /** It was stopped or killed, or has never run. */
    STOPPED,
    /** It ended on an error that needs an operator. */
    FAILED,
    /** It reached the end of its input. */
    FINISHED,
    /** What it stored cannot be read. */
    UNKNOWN;

    /** Whether a process is at work in this state. */
    public boolean isLive() {
        return this == STARTING || this == RUNNING || this == RETRYING;
    }

    /** The name that is stored and shown. */
    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
