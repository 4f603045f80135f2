package io.duckula.task.value;

import io.duckula.plugin.ByteSink;

/** Dates and times as MySQL prints them. Fields are written as given, so zero and impossible dates are kept. */
public final class TemporalText {
    /** The most fraction digits that a column can declare. */
    public static final int MAX_SCALE = 6;

    private TemporalText() {}

    /** Appends {@code YYYY-MM-DD}. */
    public static void writeDate(int year, int month, int day, ByteSink sink) {
        byte[] target = sink.reserve(10);
        int at = sink.size();
        putPair(year / 100, target, at);
        putPair(year % 100, target, at + 2);
        target[at + 4] = '-';
        putPair(month, target, at + 5);
        target[at + 7] = '-';
        putPair(day, target, at + 8);
        sink.setSize(at + 10);
    }

    /** Appends {@code hh:mm:ss}, with a third digit for the hours if they need it, and {@code scale} fraction digits. */
    public static void writeTime(int hour, int minute, int second, int micros, int scale, ByteSink sink) {
        byte[] target = sink.reserve(10 + MAX_SCALE);
        int at = sink.size();
        if (hour >= 100) {
            target[at++] = (byte) ('0' + hour / 100);
        }
        putPair(hour % 100, target, at);
        target[at + 2] = ':';
        putPair(minute, target, at + 3);
        target[at + 5] = ':';
        putPair(second, target, at + 6);
        at += 8;
        if (scale > 0) {
            target[at++] = '.';
            putPair(micros / 10_000, target, at);
            putPair(micros / 100 % 100, target, at + 2);
            putPair(micros % 100, target, at + 4);
        }
        sink.setSize(at + scale);
    }

    private static void putPair(int value, byte[] target, int at) {
        int tens = value / 10;
        target[at] = (byte) ('0' + tens);
        target[at + 1] = (byte) ('0' + value - tens * 10);
    }
}
