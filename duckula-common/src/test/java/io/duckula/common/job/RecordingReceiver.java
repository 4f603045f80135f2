package io.duckula.common.job;

import io.duckula.common.pipeline.Orders;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Keeps the ids of the rows it takes. */
final class RecordingReceiver implements Receiver {
    final List<Integer> ids = new CopyOnWriteArrayList<>();
    volatile @Nullable DuckulaException failure;
    volatile boolean closed;

    @Override
    public void send(Batch batch) {
        DuckulaException current = failure;
        if (current != null) {
            throw current;
        }
        ids.addAll(Orders.ids(batch));
        batch.allDurable();
    }

    @Override
    public void close() {
        closed = true;
    }
}
