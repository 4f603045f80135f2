package io.duckula.bench.contender;

import com.github.luben.zstd.ZstdInputStream;
import com.github.shyiko.mysql.binlog.BinaryLogClient;
import io.duckula.bench.report.Panel.Side;
import io.duckula.sandbox.Maven;
import java.nio.file.Path;
import java.util.List;

/** Programs that do only what no reader can leave out, to show how much room there is. */
public final class Limits {
    /** Takes the binlog off the network, and decodes nothing. */
    public static final Contender WIRE = new Contender(
            "Wire limit",
            Side.LIMIT,
            null,
            (lab, assignment) -> AdapterJvm.command(assignment, connectorJars(), "WireLimit"));

    /** Sends each line of its standard input to Kafka. */
    public static final Contender BARE_PRODUCER = new Contender(
            "Bare producer",
            Side.LIMIT,
            null,
            (lab, assignment) -> AdapterJvm.command(assignment, kafkaJars(), "BareProducer"));

    private Limits() {}

    /** The harness has the same versions as duckula. */
    private static List<Path> connectorJars() {
        return List.of(AdapterJvm.originOf(BinaryLogClient.class), AdapterJvm.originOf(ZstdInputStream.class));
    }

    private static List<Path> kafkaJars() {
        return List.of(Maven.jars("kafka-client", Peer.KAFKA_CLIENT, "org.slf4j:slf4j-simple:1.7.36")
                .resolve("*"));
    }
}
