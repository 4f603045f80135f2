package io.duckula.scheduler;

import io.duckula.scheduler.launch.Launcher;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one call to a server that a {@link JobPlacement} may have under way. */
final class PendingServerCall {
    private @Nullable ServerHandle target;

    <T> void call(ServerHandle station, Function<Launcher, T> request, Consumer<T> done, Consumer<String> failure) {
        target = station;
        station.call(
                request,
                result -> answer(station, () -> done.accept(result)),
                text -> answer(station, () -> failure.accept(text)));
    }

    boolean isUnderWay() {
        return target != null && !target.isClosed();
    }

    /** The answer of a server whose spec has changed meanwhile is dropped; the next survey tells what became of it. */
    private void answer(ServerHandle station, Runnable action) {
        if (station.equals(target) && !station.isClosed()) {
            target = null;
            action.run();
        }
    }
}
