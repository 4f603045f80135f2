package io.duckula.bench.scale;

import io.duckula.bench.harness.Lab;
import io.duckula.bench.harness.Measure;
import io.duckula.bench.harness.Statistics;
import io.duckula.bench.report.Figures;
import io.duckula.bench.report.Report;
import io.duckula.bench.report.Table;
import io.duckula.bench.report.Verdict;
import io.duckula.bench.workload.Orders;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A task's first load into Kafka, beside 1,000 updates a second of the rows that it loads. */
public final class FirstLoad implements Measure {
    private static final long FULL_ROWS = 10_000_000;
    private static final int FACTOR = 10;
    private static final double MOST_LAG_MILLIS = 1000;

    private record Run(
            long rows,
            double seconds,
            double changesPerSecond,
            IntToDoubleFunction lagAtPercentile,
            int heapMegabytes) {}

    @Override
    public String name() {
        return "load";
    }

    @Override
    public void run(Lab lab, Report report) throws IOException, InterruptedException {
        long rows = lab.plan().scaled(FULL_ROWS);
        Run small = take(lab, rows / FACTOR);
        Run large = take(lab, rows);
        Table table = report.table(
                "First load",
                "One run each, into one partition as JSON, in a 256 MB heap. The lag is from a change's commit to the broker's append. The heap is the most that three forced collections left.",
                "Rows",
                "Seconds from launch",
                "Changes/s beside it",
                "Lag in ms, p50",
                "p99",
                "Most",
                "Heap, MB");
        for (Run run : List.of(small, large)) {
            table.row(
                    Figures.count(run.rows),
                    Figures.of(run.seconds),
                    Figures.of(run.changesPerSecond),
                    lag(run, 50),
                    lag(run, 99),
                    lag(run, 100),
                    Figures.count(run.heapMegabytes));
        }
        report.judge(new Verdict(
                "The stream's lag during a first load, p99",
                lag(large, 99) + " ms",
                "",
                "",
                "under 1 s",
                large.lagAtPercentile.applyAsDouble(99) < MOST_LAG_MILLIS));
        double growth = (double) large.heapMegabytes / small.heapMegabytes;
        report.judge(new Verdict(
                "The heap of a first load",
                large.heapMegabytes + " MB",
                small.heapMegabytes + " MB, a tenth of the rows",
                Figures.times(growth),
                "at most " + LiveHeap.MOST_GROWTH + "x",
                growth <= LiveHeap.MOST_GROWTH));
    }

    private static String lag(Run run, int percent) {
        return Figures.of(run.lagAtPercentile.applyAsDouble(percent));
    }

    private static Run take(Lab lab, long rows) throws IOException, InterruptedException {
        lab.progress("Writing " + Figures.count(rows) + " rows");
        Orders.fill(lab.mysql(), rows);
        String name = lab.uniqueName("load");
        Map<String, Object> kafka = Map.of(
                "bootstrap.servers", lab.kafka().address(), "enable.metrics.push", false, "max.poll.records", 10_000);
        try (Admin admin = Admin.create(kafka)) {
            admin.createTopics(List.of(new NewTopic(name, 1, (short) 1)
                            .configs(Map.of("message.timestamp.type", "LogAppendTime"))))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
        lab.duckula()
                .apply(new Specs(name, lab.mysql())
                        .kafka(lab.kafka())
                        .add(
                                "{kind: task, id: %1$s, instance: %1$s, middleware: %1$s-bus, serializer: json, snapshot: initial, rules: \"shop`orders`{'topic':'%1$s'}\"}"
                                        .formatted(name))
                        .yaml());
        LiveHeap heap = LiveHeap.in(lab);
        Random random = new Random(1);
        lab.progress("Loading");
        long launch = System.nanoTime();
        double seconds;
        double rate;
        try (Job task = Job.start(lab, "task", name, heap.javaOptions())) {
            awaitAcknowledged(task, 1);
            long firstRow = System.nanoTime();
            try (SteadyWriter writer = new SteadyWriter(
                    lab.mysql(),
                    Duration.ofMillis(1),
                    number -> "UPDATE shop.orders SET quantity = " + (100 + number) + " WHERE id = "
                            + (1 + random.nextLong(rows)))) {
                for (int tenths : List.of(3, 6, 9)) {
                    awaitAcknowledged(task, rows * tenths / 10);
                    task.collectGarbage();
                }
                awaitAcknowledged(task, rows * 99 / 100 + writer.written());
                while (!lab.duckula().run("requests", "task", name).contains("finished")) {
                    task.requireHealthy();
                }
                seconds = (System.nanoTime() - launch) / 1e9;
                rate = writer.written() * 1e9 / (System.nanoTime() - firstRow);
            }
            String end = lab.mysql().position();
            while (!lab.duckula().run("status").contains(end)) {
                task.requireHealthy();
            }
        }
        lab.progress("Checking");
        double[] lags = replay(lab, kafka, name, rows);
        return new Run(rows, seconds, rate, percent -> Statistics.percentile(percent, lags), heap.megabytes());
    }

    private static void awaitAcknowledged(Job task, long changes) throws IOException, InterruptedException {
        while (task.acknowledged() < changes) {
            Thread.sleep(200);
        }
    }

    /** Fails unless each row's last record has the table's quantity, and returns the lag of each update. */
    private static double[] replay(Lab lab, Map<String, Object> kafka, String topic, long rows) throws IOException {
        int[] quantities = new int[Math.toIntExact(rows) + 1];
        DoubleStream.Builder lags = DoubleStream.builder();
        TopicPartition partition = new TopicPartition(topic, 0);
        try (KafkaConsumer<byte[], byte[]> reader =
                new KafkaConsumer<>(kafka, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            reader.assign(List.of(partition));
            reader.seek(partition, 0);
            long end = reader.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
            while (reader.position(partition) < end) {
                for (ConsumerRecord<byte[], byte[]> record : reader.poll(Duration.ofSeconds(1))) {
                    String json = new String(record.value(), StandardCharsets.ISO_8859_1);
                    int after = json.indexOf("\"after\":");
                    quantities[Integer.parseInt(member(json, "\"id\":", after, ','))] =
                            Integer.parseInt(member(json, "\"quantity\":", after, ','));
                    if (json.startsWith("{\"op\":\"update\"")) {
                        lags.add((double) (record.timestamp()
                                - Instant.parse(member(json, "\"time\":\"", after, '"'))
                                        .toEpochMilli()));
                    }
                }
            }
        }
        long sum = IntStream.range(1, quantities.length)
                .mapToLong(id -> (long) id * quantities[id])
                .sum();
        if (sum != lab.mysql().queryLong("SELECT SUM(id * quantity) FROM shop.orders")) {
            throw new IOException("The topic does not end equal to the table.");
        }
        return lags.build().toArray();
    }

    private static String member(String json, String lead, int from, char end) {
        int start = json.indexOf(lead, from) + lead.length();
        return json.substring(start, json.indexOf(end, start));
    }
}
