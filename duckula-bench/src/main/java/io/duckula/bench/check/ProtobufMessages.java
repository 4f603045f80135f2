package io.duckula.bench.check;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;

/** Reads row images by their field numbers. Generated classes would take longer than the runs that they check. */
record ProtobufMessages(CodedInputStream input) {
    // duckula's DuckulaEvent, and an entry of its maps.
    private static final int EVENT_BEFORE = 8;
    private static final int EVENT_AFTER = 9;
    private static final int ENTRY_KEY = 1;
    private static final int ENTRY_VALUE = 2;

    // Canal's Entry, RowChange, RowData and Column.
    private static final int STORE_VALUE = 3;
    private static final int ROW_DATAS = 12;
    private static final int BEFORE_COLUMNS = 1;
    private static final int AFTER_COLUMNS = 2;
    private static final int COLUMN_NAME = 3;
    private static final int COLUMN_VALUE = 8;

    private interface Reading {
        void read() throws IOException;
    }

    static void readDuckula(byte[] event, Replay replay) throws IOException {
        new ProtobufMessages(CodedInputStream.newInstance(event))
                .change(EVENT_BEFORE, EVENT_AFTER, ENTRY_KEY, ENTRY_VALUE, replay);
    }

    static void readCanal(byte[] entry, Replay replay) throws IOException {
        ProtobufMessages reader = new ProtobufMessages(CodedInputStream.newInstance(entry));
        reader.each(
                STORE_VALUE,
                () -> reader.each(
                        ROW_DATAS,
                        () -> reader.change(BEFORE_COLUMNS, AFTER_COLUMNS, COLUMN_NAME, COLUMN_VALUE, replay)));
    }

    /** Reads the rest of a message, going into each occurrence of one field. */
    private void each(int field, Reading reading) throws IOException {
        for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
            if (WireFormat.getTagFieldNumber(tag) == field) {
                within(reading);
            } else {
                input.skipField(tag);
            }
        }
    }

    private void change(int beforeField, int afterField, int nameField, int valueField, Replay replay)
            throws IOException {
        Image before = new Image();
        Image after = new Image();
        for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
            int field = WireFormat.getTagFieldNumber(tag);
            if (field == beforeField || field == afterField) {
                within(() -> column(nameField, valueField, field == beforeField ? before : after));
            } else {
                input.skipField(tag);
            }
        }
        replay.apply(before, after);
    }

    /** No value of the workloads is empty, so a column without one is NULL. */
    private void column(int nameField, int valueField, Image image) throws IOException {
        String name = "";
        String value = "";
        for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
            int field = WireFormat.getTagFieldNumber(tag);
            if (field == nameField) {
                name = input.readString();
            } else if (field == valueField) {
                value = input.readString();
            } else {
                input.skipField(tag);
            }
        }
        if (!value.isEmpty()) {
            image.put(name, value);
        }
    }

    private void within(Reading reading) throws IOException {
        int outerLimit = input.pushLimit(input.readRawVarint32());
        reading.read();
        input.popLimit(outerLimit);
    }
}
