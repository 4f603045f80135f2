package io.duckula.common.job;

import java.util.function.BiConsumer;

/**
 * The target of a task that delivers exactly once, for finding out what it has committed.
 *
 * @param receiver opens the task's receiver alone
 * @param mover moves a restored task to the position of a commit
 */
public record CommittingTarget(Destination receiver, BiConsumer<String, JobContext> mover) {}
