package io.duckula.engine;

import io.duckula.common.plugin.Plugins;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin.Payload;
import io.duckula.plugin.serializer.Serializer;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.util.List;

/** Plugins as a user might write them, which can be validated but not run. */
final class SamplePlugins {
    private SamplePlugins() {}

    static Plugins load() {
        return Plugins.of(
                new Target("queue", Payload.MESSAGES),
                new Target("table", Payload.CHANGES),
                new Format("protobuf3", false),
                new Format("json", true));
    }

    private record Target(String name, Payload payload) implements ReceiverPlugin {
        @Override
        public int apiVersion() {
            return API_VERSION;
        }

        @Override
        public List<Finding> validate(Options options) {
            return String.valueOf(options.get("url")).matches("queue://[^$]+")
                    ? List.of(Finding.ok("The url is fine."))
                    : List.of(Finding.error("The url is malformed.", "Write queue://HOST.")
                            .about("url"));
        }

        @Override
        public List<Finding> validateRule(Rule rule) {
            return rule.item("topic") == null ? List.of(Finding.error("It has no topic.", "Add one.")) : List.of();
        }

        @Override
        public Receiver open(Options options, PluginContext context) {
            throw new AssertionError("An apply must not connect to a target");
        }
    }

    private record Format(String name, boolean carriesDdl) implements SerializerPlugin {
        @Override
        public int apiVersion() {
            return API_VERSION;
        }

        @Override
        public Serializer create(Options options, PluginContext context) {
            throw new AssertionError("An apply must not serialize");
        }
    }
}
