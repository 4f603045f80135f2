package io.duckula.common.job;

import io.duckula.plugin.DuckulaException;

/** Why a job has failed or is retrying. */
record JobError(String code, String message) {
    static JobError of(DuckulaException failure) {
        return new JobError(failure.code().toString(), failure.problem() + " " + failure.cure());
    }
}
