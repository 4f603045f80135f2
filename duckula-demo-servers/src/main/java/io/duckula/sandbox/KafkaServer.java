package io.duckula.sandbox;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One Kafka node, by default both broker and controller. It creates topics on first use, with one partition. */
public final class KafkaServer extends Server {
    private static final String CLUSTER_ID = "ZHVja3VsYS1zYW5kYm94IQ";
    private static final String SETTINGS = """
            log.dirs=data
            controller.listener.names=CONTROLLER
            inter.broker.listener.name=PLAINTEXT
            listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,\
            SASL_PLAINTEXT:SASL_PLAINTEXT,SASL_SSL:SASL_SSL
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            transaction.state.log.num.partitions=1
            group.initial.rebalance.delay.ms=0
            log.cleaner.dedupe.buffer.size=4194304
            # A restarted broker is refused until the session of the killed one has run out.
            broker.session.timeout.ms=4000
            broker.heartbeat.interval.ms=500
            """;

    private final Path jars;
    private final Map<String, Integer> listeners;
    private final Map<String, String> settings;
    private final boolean optimized;
    private final String controller;
    private final int nodeId;

    private KafkaServer(Path jars, Builder builder) {
        super("kafka");
        this.jars = jars;
        this.listeners = new LinkedHashMap<>(Map.of("PLAINTEXT", port()));
        builder.protocols.forEach(protocol -> listeners.putIfAbsent(protocol, Ports.free()));
        this.settings = Map.copyOf(builder.settings);
        this.optimized = builder.optimized;
        this.controller = builder.first == null ? Ports.HOST + ":" + Ports.free() : builder.first.controller;
        this.nodeId = builder.nodeId;
    }

    /** Starts a broker with the default settings. */
    public static KafkaServer start() {
        return builder().start();
    }

    public static Builder builder() {
        return new Builder();
    }

    /** The {@code HOST:PORT} of a listener that was added with {@link Builder#listener}. */
    public String address(String protocol) {
        Integer port = listeners.get(protocol);
        if (port == null) {
            throw new IllegalArgumentException("No listener " + protocol + " among " + listeners.keySet());
        }
        return Ports.HOST + ":" + port;
    }

    @Override
    void prepare() throws IOException {
        String advertised = listeners.keySet().stream()
                .map(protocol -> protocol + "://" + address(protocol))
                .collect(Collectors.joining(","));

        Properties properties = new Properties();
        properties.load(new StringReader(SETTINGS));
        properties.setProperty("controller.quorum.voters", "1@" + controller);
        properties.setProperty("node.id", Integer.toString(nodeId));
        properties.setProperty("process.roles", nodeId == 1 ? "broker,controller" : "broker");
        properties.setProperty("listeners", nodeId == 1 ? advertised + ",CONTROLLER://" + controller : advertised);
        properties.setProperty("advertised.listeners", advertised);
        Path formatted = Cache.ofUser()
                .get(
                        jars.getFileName() + "-data" + (nodeId == 1 ? "" : "-" + nodeId),
                        (folder, scratch) -> format(properties, folder, scratch));
        Folders.copy(formatted.resolve("data"), workspace().resolve("data"));
        settings.forEach(properties::setProperty);
        store(properties, workspace());
    }

    /** Formatting costs a JVM of its own, and its result depends on no port, so all servers copy one. */
    private void format(Properties properties, Path folder, Workspace scratch) throws IOException {
        store(properties, scratch);
        scratch.run(Programs.java(
                jars, 256, "kafka.tools.StorageTool", "format", "-t", CLUSTER_ID, "-c", "server.properties"));
        Folders.copy(scratch.resolve("data"), folder.resolve("data"));
    }

    private static void store(Properties properties, Workspace target) throws IOException {
        try (OutputStream out = Files.newOutputStream(target.resolve("server.properties"))) {
            properties.store(out, null);
        }
    }

    @Override
    List<String> command() {
        List<String> command = Programs.java(jars, 512, "kafka.Kafka", "server.properties");
        if (optimized) {
            command.removeIf(option -> option.startsWith("-XX:TieredStopAtLevel"));
        }
        return command;
    }

    /** Sends ApiVersions, version 0. A broker serves its port only once the controller has let it in. */
    @Override
    boolean isReady() throws IOException {
        int correlationId = 1;
        short apiVersionsKey = 18;
        ByteBuffer request = ByteBuffer.allocate(14);
        request.putInt(10)
                .putShort(apiVersionsKey)
                .putShort((short) 0)
                .putInt(correlationId)
                .putShort((short) 0);
        try (Socket socket = Ports.connect(port())) {
            socket.getOutputStream().write(request.array());
            DataInputStream reply = new DataInputStream(socket.getInputStream());
            return reply.readInt() > 0 && reply.readInt() == correlationId;
        }
    }

    /** The settings of a broker that is yet to start. */
    public static final class Builder {
        private final List<String> protocols = new ArrayList<>();
        private final Map<String, String> settings = new HashMap<>();
        private boolean optimized;
        private @Nullable KafkaServer first;
        private int nodeId = 1;

        private Builder() {}

        /** Makes this a further broker, with an id from 2 up, in the cluster that the first one controls. */
        public Builder joining(KafkaServer firstBroker, int id) {
            first = firstBroker;
            nodeId = id;
            return this;
        }

        /** Turns on the JVM's optimising compiler, which a measurement needs and a test would only wait for. */
        public Builder optimized() {
            optimized = true;
            return this;
        }

        /** Adds a listener on a free port, named after its protocol: SSL, SASL_PLAINTEXT or SASL_SSL. */
        public Builder listener(String protocol) {
            protocols.add(protocol);
            return this;
        }

        /** Adds or replaces a broker setting. */
        public Builder setting(String key, String value) {
            settings.put(key, value);
            return this;
        }

        /** Starts an empty broker, fetching it first if need be, and returns once it answers. */
        public KafkaServer start() {
            Path jars = Maven.jars(
                    "kafka",
                    "org.apache.kafka:kafka_2.13:4.4.0",
                    "org.slf4j:slf4j-api:2.0.17",
                    "org.slf4j:slf4j-simple:2.0.17");
            return launch(new KafkaServer(jars, this));
        }
    }
}
