package io.duckula.engine.repair;

import io.duckula.dump.verify.VerifyResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison, a repair or a reload has found and done.
 *
 * @param comparison null if the target cannot be read back
 * @param cleared the warnings, each as {@code JOB KEY}
 * @param notes sentences for the operator
 */
public record RepairResult(@Nullable VerifyResult comparison, List<String> cleared, List<String> notes) {}
