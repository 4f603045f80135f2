package io.duckula.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A standalone ZooKeeper. It grants session timeouts from 1 to 60 seconds. */
public final class ZookeeperServer extends Server {
    private static final String SETTINGS = """
            dataDir=data
            clientPortAddress=%s
            clientPort=%s
            tickTime=500
            maxSessionTimeout=60000
            maxClientCnxns=0
            admin.enableServer=false
            forceSync=no
            preAllocSize=1024
            """;

    private final Path jars;

    private ZookeeperServer(Path jars) {
        super("zookeeper");
        this.jars = jars;
    }

    /** Starts an empty server, fetching it first if need be, and returns once it answers. */
    public static ZookeeperServer start() {
        // The server needs Metrics and Snappy, which its pom leaves to whoever runs it.
        return launch(new ZookeeperServer(Maven.jars(
                "zookeeper",
                "org.apache.zookeeper:zookeeper:3.9.6",
                "io.dropwizard.metrics:metrics-core:4.2.40",
                "org.xerial.snappy:snappy-java:1.1.10.8")));
    }

    @Override
    void prepare() throws IOException {
        Files.writeString(workspace().resolve("zoo.cfg"), SETTINGS.formatted(Ports.HOST, port()));
        Files.writeString(workspace().resolve("logback.xml"), """
                <configuration>
                  <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                    <encoder><pattern>%level %logger %message%n</pattern></encoder>
                  </appender>
                  <root level="WARN"><appender-ref ref="out"/></root>
                </configuration>
                """);
    }

    @Override
    List<String> command() {
        return Programs.java(
                jars,
                256,
                "-Dlogback.configurationFile=logback.xml",
                "org.apache.zookeeper.server.ZooKeeperServerMain",
                workspace().resolve("zoo.cfg").toString());
    }

    @Override
    boolean isReady() throws IOException {
        return Ports.ask(port(), "srvr", Integer.MAX_VALUE).contains("Mode: standalone");
    }
}
