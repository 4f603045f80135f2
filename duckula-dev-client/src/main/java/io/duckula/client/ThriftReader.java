package io.duckula.client;

import java.util.List;
import java.util.concurrent.TimeUnit;

/** Reads the format {@code thrift}. The field ids are those of event.thrift. */
final class ThriftReader implements EventReader {
    private static final int DB = 1;
    private static final int TB = 2;
    private static final int OPT_TYPE = 3;
    private static final int GTID = 4;
    private static final int COLS = 6;
    private static final int COLS_TYPE = 7;
    private static final int BEFORE = 8;
    private static final int AFTER = 9;
    private static final int IS_ERROR = 10;
    private static final int COMMIT_TIME = 11;
    private static final int DETAILS = 100;
    private static final int ABSENT_BEFORE = 101;
    private static final int ABSENT_AFTER = 102;

    private static final int KEY_COLS = 1;
    private static final int UNSIGNED_COLS = 2;
    private static final int TEXT_COLS = 3;
    private static final int BINARY_COLS = 4;
    private static final int TIME_ZONE = 5;

    @Override
    public List<Event> read(byte[] value) {
        ThriftStruct message = ThriftStruct.parse(value);
        Event.Operation operation = CodedParts.operation(message.get(OPT_TYPE, Integer.class));
        CodedDetails details =
                message.has(DETAILS) ? details(message.get(DETAILS, ThriftStruct.class)) : CodedDetails.IMPLIED;
        EventTable table = details.table(
                message.get(DB, String.class),
                message.get(TB, String.class),
                CodedParts.columns(message.list(COLS, String.class), message.list(COLS_TYPE, Integer.class)));
        CodedImages images = new CodedImages(
                message.stringMap(BEFORE),
                message.stringMap(AFTER),
                message.list(ABSENT_BEFORE, Integer.class),
                message.list(ABSENT_AFTER, Integer.class),
                message.has(BEFORE));
        images.checkFit(operation);
        Stamp stamp = new Stamp(
                Parts.commitTime(message.get(COMMIT_TIME, Long.class, 0L), TimeUnit.SECONDS),
                CodedParts.ownGtid(message.get(GTID, String.class, "")),
                message.get(IS_ERROR, Boolean.class, false));
        return List.of(images.event(operation, table, stamp));
    }

    private static CodedDetails details(ThriftStruct details) {
        return new CodedDetails(
                details.list(KEY_COLS, Integer.class),
                details.list(UNSIGNED_COLS, Integer.class),
                details.list(TEXT_COLS, Integer.class),
                details.list(BINARY_COLS, Integer.class),
                details.get(TIME_ZONE, String.class, ""));
    }
}
