package io.duckula.bench.adapter;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.receiver.Batch;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.serializer.Message;

/** Gives a duckula task the outlet that the peers have. It takes a binary format. */
public final class OutletPlugin implements ReceiverPlugin {
    public static final String NAME = "bench";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Payload payload() {
        return Payload.MESSAGES;
    }

    @Override
    public Receiver open(Options options, PluginContext context) {
        return new OutletReceiver(new Outlet(Assignment.fromEnvironment(), false));
    }

    private record OutletReceiver(Outlet outlet) implements Receiver {
        @Override
        public void send(Batch batch) {
            for (int i = 0; i < batch.size(); i++) {
                for (Message message : batch.messages(i)) {
                    outlet.deliver(message.key(), requireNonNull(message.value()), 1);
                }
            }
            batch.allDurable();
        }

        @Override
        public void close() {}
    }
}
