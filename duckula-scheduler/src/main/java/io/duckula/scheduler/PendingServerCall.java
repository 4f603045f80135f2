package io.duckula.scheduler;

import io.duckula.scheduler.launch.Launcher;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tracks the call to a server that a {@link JobPlacement} has in flight. It has at most one at a time. */
final class PendingServerCall {
    private @Nullable ServerHandle target;

    <T> void call(ServerHandle server, Function<Launcher, T> request, Consumer<T> done, Consumer<String> failure) {
        target = server;
        server.call(
                request,
                result -> complete(server, () -> done.accept(result)),
                text -> complete(server, () -> failure.accept(text)));
    }

    boolean isPending() {
        return target != null && !target.isClosed();
    }

    /** The result is dropped if the server's spec has changed during the call. The next survey shows the outcome. */
    private void complete(ServerHandle server, Runnable action) {
        if (server.equals(target) && !server.isClosed()) {
            target = null;
            action.run();
        }
    }
}
