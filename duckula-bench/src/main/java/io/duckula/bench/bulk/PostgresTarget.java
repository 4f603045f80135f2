package io.duckula.bench.bulk;

import io.duckula.bench.harness.Running;
import io.duckula.sandbox.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;

/** PostgreSQL, whose tool is {@code COPY} through psql. The first dump creates the table. */
record PostgresTarget(PostgresServer server) implements BulkTarget {
    static PostgresTarget start() {
        return new PostgresTarget(
                PostgresServer.ofRelease(PostgresServer.NEWEST, "shared_buffers=512MB", "max_wal_size=4GB"));
    }

    @Override
    public String middleware() {
        return "type: jdbc, url: '" + server.url() + "', user: postgres, createTables: true";
    }

    @Override
    public String rule() {
        return "shop`orders`{'dbtb':'public.orders'}";
    }

    @Override
    public ProcessBuilder export(Path file) throws IOException, InterruptedException {
        Running.seconds("psql", psql("\\copy public.orders TO '" + file + "'"));
        return psql("\\copy public.orders FROM '" + file + "'");
    }

    private ProcessBuilder psql(String command) {
        return new ProcessBuilder(
                server.client("psql").toString(),
                "-XqvON_ERROR_STOP=1",
                "--command=" + command,
                "postgresql://postgres@" + server.address() + "/postgres?client_encoding=UTF8");
    }

    @Override
    public void empty() {
        server.execute("DO $$ BEGIN TRUNCATE public.orders; EXCEPTION WHEN undefined_table THEN END $$", "CHECKPOINT");
    }

    @Override
    public void close() {
        server.close();
    }
}
