package io.duckula.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A standalone MongoDB without users. */
public final class MongoServer extends Server {
    private static final String VERSION = "8.0.23";

    private final Path program =
            Conda.environment("mongodb-" + VERSION, "mongodb=" + VERSION).resolve("bin/mongod");

    private MongoServer() {
        super("mongodb");
    }

    /** Starts an empty server, and returns once it answers. */
    public static MongoServer start() {
        return launch(new MongoServer());
    }

    public String url(String database) {
        return "mongodb://" + address() + "/" + database;
    }

    @Override
    void prepare() throws IOException {
        Files.createDirectory(workspace().resolve("db"));
    }

    @Override
    List<String> command() {
        return List.of(
                program.toString(),
                "--bind_ip=" + Ports.HOST,
                "--port=" + port(),
                "--nounixsocket",
                "--dbpath=" + workspace().resolve("db"),
                "--wiredTigerCacheSizeGB=0.25",
                "--setParameter=diagnosticDataCollectionEnabled=false");
    }

    /** It listens only once it has recovered its data. */
    @Override
    boolean isReady() throws IOException {
        Ports.connect(port()).close();
        return true;
    }
}
