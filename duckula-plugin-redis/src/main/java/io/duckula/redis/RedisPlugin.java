package io.duckula.redis;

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

/** Registers the receiver {@code redis}. */
public final class RedisPlugin implements ReceiverPlugin {
    @Override
    public String name() {
        return "redis";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Payload payload() {
        return Payload.EITHER;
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
        try {
            Layout.of(rule);
            return List.of();
        } catch (FatalException e) {
            return List.of(Finding.error(e));
        }
    }

    @Override
    public List<Finding> check(Options options, List<Table> tables) {
        List<Finding> findings = new ArrayList<>();
        for (Table table : tables) {
            try {
                new TableKeys(table);
            } catch (FatalException e) {
                findings.add(Finding.error(e));
            }
        }
        try (Link link = Link.toMaster(new Settings(options))) {
            findings.add(Finding.ok(link + " answers."));
            findings.addAll(ServerInfo.of(link).findings());
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
        return findings;
    }

    @Override
    public List<@Nullable Location> locate(
            Options options, List<Table> tables, Function<Table, @Nullable Location> recordKeys) {
        List<@Nullable Location> locations = new ArrayList<>();
        for (Table table : tables) {
            try {
                locations.add(new TableKeys(table).location());
            } catch (FatalException refusedByCheck) {
                locations.add(null);
            }
        }
        return locations;
    }

    @Override
    public Receiver open(Options options, PluginContext context) {
        Settings settings = new Settings(options);
        return new RedisReceiver(new Master(settings, context), settings.streamLength());
    }

    @Override
    public Inspector inspect(Options options) {
        return new RedisInspector(new Settings(options));
    }
}
