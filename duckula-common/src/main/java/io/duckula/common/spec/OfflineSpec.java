package io.duckula.common.spec;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job that replays binlog files through a task's rules to its receiver.
 *
 * @param from where the window begins, as written; null for the start of the files
 * @param until where it ends; null for the end of the files
 * @param schema a file that describes the tables as they were at the start of the files
 */
public record OfflineSpec(
        String id,
        String task,
        List<Path> files,
        @Nullable String from,
        @Nullable String until,
        @Nullable Path schema,
        @Nullable OnBadRow onBadRow,
        Placement placement)
        implements JobSpec {
    static OfflineSpec read(String id, FieldReader members) {
        return new OfflineSpec(
                id,
                members.required("task", SpecKey::checkId, ""),
                members.demand("files").list("files", FieldValues::path),
                members.optional("from", text -> text),
                members.optional("until", text -> text),
                members.optional("schema", FieldValues::path),
                OnBadRow.read(members),
                Placement.read(members));
    }

    @Override
    public List<SpecKey> references() {
        return placement.after(List.of(new SpecKey(Kind.TASK, task)));
    }
}
