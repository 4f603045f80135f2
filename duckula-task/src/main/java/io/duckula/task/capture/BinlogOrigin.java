package io.duckula.task.capture;

import io.duckula.plugin.change.Origin;
import io.duckula.task.binlog.Group;
import io.duckula.task.position.BinlogPosition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The origin of a group's changes. Its texts are made only if someone asks. */
record BinlogOrigin(
        Group group, BinlogPosition resumeAt, @Nullable String marker) implements Origin {
    @Override
    public long commitTimeMillis() {
        return group.end().timeMillis();
    }

    @Override
    public String position() {
        return resumeAt.toString();
    }

    @Override
    public String transactionId() {
        return Objects.toString(group.gtid(), "");
    }

    @Override
    public @Nullable String attribute(String name) {
        return switch (name) {
            case "file" -> group.start().at().file();
            case "offset" -> Long.toString(group.start().at().offset());
            case "serverId" -> Long.toString(group.serverId());
            case "marker" -> marker;
            case "otherGtids" ->
                group.gtid() == null
                        ? null
                        : group.end().passed().withoutSourceOf(group.gtid()).toString();
            default -> null;
        };
    }
}
