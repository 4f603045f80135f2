package io.duckula.ops.api;

import io.duckula.common.spec.Kind;
import io.duckula.engine.BinlogFiles;
import io.duckula.ops.api.ApiRoute.Body;
import io.duckula.ops.api.RouteBuilder.Group;
import io.duckula.ops.console.Attachment;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** An instance's binlog files. */
final class BinlogRoutes {
    private BinlogRoutes() {}

    static void declare(Group instance) {
        instance.get("/binlogs", "Lists the server's binlog files, oldest first.")
                .givesList(BinlogFiles.Entry.class)
                .by(call -> files(call).list());
        // A file holds the rows of every database, so taking one needs an operator and is audited, as a change is.
        instance.post("/binlogs/{file}/download", "Gives one file; the one being written, as far as it goes.")
                .gives(new Body("application/octet-stream", InputStream.class, false))
                .by(BinlogRoutes::download);
        RunRoutes.begins(instance, "/binlogs/replay", "Fetches files, and starts an offline job on them.")
                .takes(BinlogFiles.Replay.class)
                .by(call -> {
                    BinlogFiles.Replay replay = call.json(BinlogFiles.Replay.class);
                    call.audit(replay.files() + " through task/" + replay.task());
                    return RunRoutes.begin(call, Kind.INSTANCE, (runs, key) -> runs.fetch(key.id(), replay));
                });
    }

    private static @Nullable Object download(Call call) throws IOException {
        Attachment.send(files(call).download(call.part("file")), call.part("file"), call.response());
        return null;
    }

    private static BinlogFiles files(Call call) {
        return call.engine().binlogs(call.existing(Kind.INSTANCE).id());
    }
}
