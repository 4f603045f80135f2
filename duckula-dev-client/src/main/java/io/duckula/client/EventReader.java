package io.duckula.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the messages of one format. Readers hold no state, so threads may share one.
 *
 * <pre>{@code
 * EventReader reader = EventReader.protobuf3();
 * for (Event event : reader.read(record.key(), record.value())) {
 *     Long id = event.row().getLong("id");
 * }
 * }</pre>
 *
 * <p>Each factory names the one library that it needs on the class path. No message says which format it has, so choose
 * the one that the topic's writer uses.
 */
public interface EventReader {
    /** Reads the format {@code json}. Needs {@code com.fasterxml.jackson.core:jackson-core}. */
    static EventReader json() {
        return new JsonReader();
    }

    /**
     * Reads the format {@code debezium}, and what Debezium's MySQL connector writes as JSON. The table's key comes from
     * the record's. Needs {@code com.fasterxml.jackson.core:jackson-core}.
     */
    static EventReader debezium() {
        return new DebeziumReader();
    }

    /** Reads the format {@code canal}, and canal's flat messages. Needs {@code com.fasterxml.jackson.core:jackson-core}. */
    static EventReader canal() {
        return new CanalReader();
    }

    /** Reads the format {@code maxwell}, and what Maxwell writes. Needs {@code com.fasterxml.jackson.core:jackson-core}. */
    static EventReader maxwell() {
        return new MaxwellReader();
    }

    /**
     * Reads the format {@code plain-json}, which duckula 2 wrote too. Only the record's key names the table, so call
     * {@link #read(byte[], byte[])}. Needs {@code com.fasterxml.jackson.core:jackson-core}.
     */
    static EventReader plainJson() {
        return new PlainJsonReader();
    }

    /** Reads the format {@code protobuf3}, which duckula 2 wrote too. Needs {@code com.google.protobuf:protobuf-java}. */
    static EventReader protobuf3() {
        return new Protobuf3Reader();
    }

    /**
     * Reads duckula 2's keys-only messages, giving an event per key that {@linkplain Event#needsLookup() needs a
     * look-up}. Needs {@code com.google.protobuf:protobuf-java}.
     */
    static EventReader protobuf3KeysOnly() {
        return new KeysOnlyReader();
    }

    /** Reads the format {@code protobuf2}. Needs {@code com.google.protobuf:protobuf-java}. */
    static EventReader protobuf2() {
        return new Protobuf3Reader();
    }

    /** Reads the format {@code thrift}. Needs no library. */
    static EventReader thrift() {
        return new ThriftReader();
    }

    /** Reads the format {@code duckula3}, which is duckula 3's dialect, giving an event per row. Needs {@code com.google.protobuf:protobuf-java}. */
    static EventReader duckula3() {
        return new Duckula3Reader();
    }

    /**
     * Returns the events in a record's value, in order.
     *
     * @throws MalformedMessageException if the bytes are not in this reader's format
     */
    List<Event> read(byte[] value);

    /**
     * Returns the events in a record, in order. A tombstone has none, nor has a marker such as a heartbeat.
     *
     * @throws MalformedMessageException if the bytes are not in this reader's format
     */
    default List<Event> read(byte @Nullable [] key, byte @Nullable [] value) {
        return value == null ? List.of() : read(value);
    }
}
