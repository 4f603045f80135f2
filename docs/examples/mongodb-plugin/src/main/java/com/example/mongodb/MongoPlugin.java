package com.example.mongodb;

import com.mongodb.ConnectionString;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.Receiver;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.receiver.TargetKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The middleware type {@code mongodb}. Its options are {@code url}, and optionally {@code user} and {@code password}. */
public final class MongoPlugin implements ReceiverPlugin {
    @Override
    public String name() {
        return "mongodb";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public Payload payload() {
        return Payload.CHANGES;
    }

    /** The last write wins, so duckula keeps a dump from running beside its task. */
    @Override
    public TargetKind targetKind() {
        return TargetKind.KEYED;
    }

    @Override
    public List<Finding> validate(Options options) {
        String url = options.get("url");
        if (url == null || !(url.contains("${") || namesDatabase(url))) {
            return List.of(Finding.error("The url names no MongoDB database.", "Write mongodb://HOST:PORT/DATABASE.")
                    .about("url"));
        }
        if ((options.get("user") == null) != (options.get("password") == null)) {
            return List.of(Finding.error("Only one of user and password is given.", "Give both, or neither.")
                    .about(options.get("user") == null ? "password" : "user"));
        }
        return List.of();
    }

    @Override
    public List<Finding> check(Options options, List<Table> tables) {
        List<Finding> findings = new ArrayList<>();
        try {
            new MongoReceiver(options).close();
            findings.add(Finding.ok("MongoDB answers."));
        } catch (DuckulaException e) {
            findings.add(Finding.error(e));
        }
        tables.stream()
                .filter(table -> table.key().isEmpty())
                .forEach(table -> findings.add(Finding.error(Documents.hasNoKey(table))));
        return findings;
    }

    /** So that duckula can refuse tables whose documents would replace each other. */
    @Override
    public List<Location> locate(Options options, List<Table> tables, Function<Table, Location> recordKeys) {
        return tables.stream().map(Documents::location).toList();
    }

    @Override
    public Receiver open(Options options, PluginContext context) {
        return new MongoReceiver(options);
    }

    private static boolean namesDatabase(String url) {
        try {
            return new ConnectionString(url).getDatabase() != null;
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }
}
