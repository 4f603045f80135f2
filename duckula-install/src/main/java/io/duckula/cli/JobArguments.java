package io.duckula.cli;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import java.util.List;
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

    /** The job that a command names by its kind and id, or by its id alone if it is of the usual kind. */
    static SpecKey keyOf(List<String> words, Kind usual) {
        return new SpecKey(words.size() == 1 ? usual : Kind.parse(words.get(0)), words.get(words.size() - 1));
    }
}
