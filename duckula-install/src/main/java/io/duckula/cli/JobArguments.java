package io.duckula.cli;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import picocli.CommandLine.Parameters;

/** The mixin for {@code KIND ID}. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class JobArguments {
    @Parameters(index = "0", paramLabel = "KIND", description = "The kind of job: task, consumer, dump or offline.")
    private String kindName;

    @Parameters(index = "1", paramLabel = "ID", description = "The job's id.")
    private String id;

    SpecKey key() {
        return new SpecKey(Kind.parse(kindName), id);
    }
}
