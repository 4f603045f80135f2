package io.duckula.common.spec;

import java.util.List;
import java.util.stream.Stream;

/**
 * Where the scheduler may start a job, and with what.
 *
 * @param runOn the ids of servers; empty to leave the choice to the scheduler
 */
public record Placement(List<String> runOn, Resources resources) {
    public static final Placement ANYWHERE = new Placement(List.of(), Resources.DEFAULT);

    static Placement read(FieldReader job) {
        return new Placement(job.list("runOn", SpecKey::checkId), Resources.read(job));
    }

    /** The given references, and then the servers. */
    List<SpecKey> after(List<SpecKey> references) {
        return Stream.concat(references.stream(), runOn.stream().distinct().map(id -> new SpecKey(Kind.SERVER, id)))
                .toList();
    }
}
