package io.duckula.jdbc;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin.Payload;
import io.duckula.plugin.receiver.TargetKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Registers the receiver {@code jdbc}. */
public final class JdbcPlugin implements ReceiverPlugin {
    @Override
    public String name() {
        return "jdbc";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Payload payload() {
        return Payload.CHANGES;
    }

    @Override
    public TargetKind targetKind() {
        return TargetKind.KEYED;
    }

    @Override
    public List<Finding> validate(Options options) {
        return JdbcSettings.findings(options);
    }

    @Override
    public List<Finding> validateRule(Rule rule) {
        if (rule.item("dbinstanceid") != null) {
            return List.of(Finding.error(
                    "The rule item dbinstanceid is not supported, because the middleware names the server.",
                    "Remove it, and give each target a middleware and a job of its own."));
        }
        return Finding.faultOf(() -> TargetName.route(rule));
    }

    @Override
    public boolean followsSchema() {
        return true;
    }

    @Override
    public List<Finding> check(Options options, List<Table> tables) {
        return check(options, tables, new NoSource());
    }

    @Override
    public List<Finding> check(Options options, List<Table> tables, PluginContext context) {
        List<Finding> findings = new ArrayList<>();
        try {
            JdbcSettings settings = new JdbcSettings(options);
            settings.tlsWarning().ifPresent(findings::add);
            try (JdbcSession session = new JdbcSession(settings)) {
                findings.add(Finding.ok(settings + " answers."));
                findings.addAll(new JdbcPreflight(session).findings(tables, context));
            }
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
        return findings;
    }

    @Override
    public List<@Nullable Location> locate(
            Options options, List<Table> tables, Function<Table, @Nullable Location> recordKeys) {
        try (JdbcSession session = new JdbcSession(new JdbcSettings(options))) {
            return new JdbcPreflight(session).locations(tables);
        }
    }

    @Override
    public @Nullable String identify(Options options) {
        try (JdbcSession session = new JdbcSession(new JdbcSettings(options))) {
            String server = session.server().identity();
            return server.isEmpty() ? null : server + "|" + session.defaultSchema();
        }
    }

    @Override
    public Receiver open(Options options, PluginContext context) {
        return new JdbcReceiver(new JdbcSettings(options), context);
    }

    @Override
    public Inspector inspect(Options options) {
        return new JdbcInspector(new JdbcSettings(options), null, false);
    }

    @Override
    public Inspector inspect(Options options, PluginContext context) {
        JdbcSettings settings = new JdbcSettings(options);
        return new JdbcInspector(
                settings, SessionFence.of(settings, context, SessionFence.Role.INSPECTOR), settings.appliesDdl());
    }

    /** The context of a check that belongs to no job. */
    private record NoSource() implements PluginContext {
        @Override
        public String jobName() {
            return "check";
        }

        @Override
        public LongConsumer counter(String name) {
            return increment -> {};
        }

        @Override
        public void warn(String key, String message, String cure) {}
    }
}
