package io.duckula.ops.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The body of every error.
 *
 * @param code null where the HTTP status says as much
 * @param errors each fault, if specs were refused
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record Problem(
        @Nullable String code,
        String problem,
        String cure,
        @Nullable List<Remark> errors) {}
