package io.duckula.bench.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

/** Sends each line of its input to Kafka at once: the least time that an acknowledgement can take. */
public final class BareProducer {
    private BareProducer() {}

    public static void main(String[] arguments) throws IOException {
        Destination kafka = KafkaDestination.forLatency(
                requireNonNull(Assignment.fromEnvironment().topic()));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            kafka.write(null, line.getBytes(UTF_8));
        }
    }
}
