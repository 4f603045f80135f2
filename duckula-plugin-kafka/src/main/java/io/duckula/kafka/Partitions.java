package io.duckula.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.commons.codec.digest.MurmurHash3;

/** The original duckula's partitioning, so that a key stays in its partition when a topic is taken over. */
final class Partitions {
    private static final int SEED = 25342;

    private Partitions() {}

    static int of(String splitValue, int partitionCount) {
        if (partitionCount < 2 || splitValue.isBlank() || splitValue.equals("null")) {
            return 0;
        }
        return Math.abs(hash(splitValue) % partitionCount);
    }

    private static int hash(String value) {
        try {
            return looksWhole(value) ? (int) Long.parseLong(value) : murmur(value);
        } catch (NumberFormatException beyondLong) {
            return murmur(value);
        }
    }

    /** Spares ordinary text the cost of an exception. */
    private static boolean looksWhole(String value) {
        int start = value.charAt(0) == '-' || value.charAt(0) == '+' ? 1 : 0;
        for (int i = start; i < value.length(); i++) {
            if (!Character.isDigit(value.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private static int murmur(String value) {
        byte[] bytes = value.getBytes(UTF_8);
        return MurmurHash3.hash32x86(bytes, 0, bytes.length, SEED);
    }
}
