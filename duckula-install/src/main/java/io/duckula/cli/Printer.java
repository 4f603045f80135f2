package io.duckula.cli;

import static java.util.Objects.requireNonNull;

import io.duckula.common.DaemonThreads;
import io.duckula.common.pipeline.CopylessReceiver;
import io.duckula.common.pipeline.PipelineFailures;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.serializer.Message;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Prints messages: text a line each, and any other after its length as a varint, as protobuf's streams have it. */
final class Printer implements CopylessReceiver {
    private static final int WORTH_A_HANDOVER = 64;

    private final ExecutorService background = Executors.newSingleThreadExecutor(DaemonThreads.named("tail printer"));

    /** The batches that are not yet printed. The caller's thread prints only at 0, so the two threads never overlap. */
    private final AtomicInteger unprinted = new AtomicInteger();

    private final OutputStream out;
    private final boolean text;
    private final Runnable onReaderGone;
    private List<Message> preamble;

    /** Once set, nothing more is printed, so that the output has no gap. */
    private @Nullable DuckulaException failure;

    /** {@code onReaderGone} is told when the program on the other end of a pipe has ended, as {@code head} does. */
    Printer(OutputStream out, boolean text, List<Message> preamble, Runnable onReaderGone) {
        this.out = new BufferedOutputStream(out, 1 << 16);
        this.text = text;
        this.preamble = preamble;
        this.onReaderGone = onReaderGone;
    }

    @Override
    public int maxBatchesInFlight() {
        return 2;
    }

    /** A pipe makes its writer wait for its reader, so a backlog is printed while the next batch is encoded. */
    @Override
    public void send(Batch batch) {
        if (unprinted.getAndIncrement() == 0 && batch.size() < WORTH_A_HANDOVER) {
            printBatch(batch);
        } else {
            background.execute(() -> printBatch(batch));
        }
    }

    private void printBatch(Batch batch) {
        try {
            if (failure == null) {
                printAll(printer -> {
                    for (int i = 0; i < batch.size(); i++) {
                        batch.messages(i).forEach(printer);
                    }
                });
            }
        } catch (RuntimeException | Error e) {
            // The batch must get an answer, or `tail` would wait for it forever.
            failure = PipelineFailures.explain(e);
        }
        DuckulaException outcome = failure;
        unprinted.decrementAndGet();
        if (outcome == null) {
            batch.allDurable();
        } else {
            batch.allFailed(outcome);
        }
    }

    /** Prints what {@code messages} passes to its argument, and flushes. */
    void printAll(Consumer<Consumer<Message>> messages) {
        try {
            preamble.forEach(this::print);
            preamble = List.of();
            messages.accept(this::print);
            out.flush();
        } catch (IOException e) {
            failed(e);
        } catch (UncheckedIOException e) {
            failed(requireNonNull(e.getCause()));
        }
    }

    private void print(Message message) {
        byte[] value = message.value();
        if (value == null) {
            return;
        }
        try {
            if (text) {
                out.write(value);
                out.write('\n');
                return;
            }
            int rest = value.length;
            for (; rest >= 0x80; rest >>>= 7) {
                out.write(rest | 0x80);
            }
            out.write(rest);
            out.write(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void failed(IOException cause) {
        if (!String.valueOf(cause.getMessage()).contains("Broken pipe")) {
            throw new FatalException(
                    TailCodes.OUTPUT,
                    "The output cannot be written (" + cause.getMessage() + ").",
                    "Check the room on its disk.",
                    cause);
        }
        onReaderGone.run();
    }

    @Override
    public boolean wantsDdl(Change ddl) {
        return true;
    }

    @Override
    public void close() {
        background.shutdownNow();
    }
}
