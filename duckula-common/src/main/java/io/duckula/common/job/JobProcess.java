package io.duckula.common.job;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One process that is at work on a job. A consumer may have several.
 *
 * @param position its part of the checkpoint
 * @param http the URL under which it serves probes and metrics, if it does
 * @param version that of duckula which it runs
 * @param counts its own metrics
 */
public record JobProcess(
        String host,
        long pid,
        JobState state,
        @Nullable String position,
        @Nullable Long lagMs,
        @Nullable String http,
        String version,
        Map<String, Long> counts) {}
