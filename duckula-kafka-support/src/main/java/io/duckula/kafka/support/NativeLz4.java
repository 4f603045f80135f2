package io.duckula.kafka.support;

import org.slf4j.LoggerFactory;

/**
 * Loads the native code of Kafka's LZ4 library. The library does so by itself only on the system's class path; in a
 * plugin it would compress in Java, at several times the cost.
 */
final class NativeLz4 {
    private NativeLz4() {}

    /** Call it before the first record is compressed. On a platform without that code, Java's stays in use. */
    static void load() {
        try {
            // By name, so that Kafka's client alone decides the library's version.
            Class.forName("net.jpountz.util.Native").getMethod("load").invoke(null);
        } catch (ReflectiveOperationException | LinkageError unavailable) {
            LoggerFactory.getLogger(NativeLz4.class).debug("LZ4 runs without its native code", unavailable);
        }
    }
}
