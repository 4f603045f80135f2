package io.duckula.jdbc;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Inspector;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.TargetKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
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
        return Settings.findings(options);
    }

    @Override
    public List<Finding> validateRule(Rule rule) {
        if (rule.item("dbinstanceid") != null) {
            return List.of(Finding.error(
                    "The rule item dbinstanceid is not supported, because the middleware names the server.",
                    "Remove it, and give each target a middleware and a job of its own."));
        }
        try {
            TargetName.route(rule);
            return List.of();
        } catch (FatalException e) {
            return List.of(Finding.error(e));
        }
    }

    @Override
    public List<Finding> check(Options options, List<Table> tables) {
        List<Finding> findings = new ArrayList<>();
        try {
            Settings settings = new Settings(options);
            settings.tlsWarning().ifPresent(findings::add);
            try (Session session = new Session(settings)) {
                findings.add(Finding.ok(settings + " answers."));
                findings.addAll(new Preflight(session, settings).findings(tables));
            }
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
        return findings;
    }

    @Override
    public List<@Nullable Location> locate(
            Options options, List<Table> tables, Function<Table, @Nullable Location> recordKeys) {
        Settings settings = new Settings(options);
        try (Session session = new Session(settings)) {
            return new Preflight(session, settings).locations(tables);
        }
    }

    @Override
    public Receiver open(Options options, PluginContext context) {
        return new JdbcReceiver(new Settings(options), context);
    }

    @Override
    public Inspector inspect(Options options) {
        return new JdbcInspector(new Settings(options));
    }
}
