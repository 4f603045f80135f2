package io.duckula.task.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.task.value.MysqlCharsets;

/** The charset of a statement's bytes. In some, the second byte of a character can look like a backslash or a backtick. */
record ClientCharset(String name) {
    static ClientCharset of(DdlSession session) {
        String name = MysqlCharsets.normalize(session.clientCharset());
        return new ClientCharset(name.equals(MysqlCharsets.BINARY) || !MysqlCharsets.isKnown(name) ? "utf8mb4" : name);
    }

    String decode(byte[] bytes, int offset, int length) {
        // Any bytes may follow an introducer such as _binary, and the JDK replaces what is not valid.
        return name.startsWith("utf8")
                ? new String(bytes, offset, length, UTF_8)
                : MysqlCharsets.decode(name, bytes, offset, length);
    }

    /** 2 if the byte at this offset takes the next one with it, whatever that looks like; otherwise 1. */
    int width(byte[] bytes, int offset) {
        if (bytes[offset] >= 0 || offset + 1 >= bytes.length) {
            return 1;
        }
        int lead = bytes[offset] & 0xFF;
        int trail = bytes[offset + 1] & 0xFF;
        boolean lowTrail = within(trail, 0x40, 0x7E);
        boolean pair = switch (name) {
            case "gbk", "gb18030" -> within(lead, 0x81, 0xFE) && (lowTrail || within(trail, 0x80, 0xFE));
            case "big5" -> within(lead, 0xA1, 0xF9) && (lowTrail || within(trail, 0xA1, 0xFE));
            case "sjis", "cp932" ->
                (within(lead, 0x81, 0x9F) || within(lead, 0xE0, 0xFC)) && (lowTrail || within(trail, 0x80, 0xFC));
            default -> false;
        };
        return pair ? 2 : 1;
    }

    private static boolean within(int value, int lowest, int highest) {
        return value >= lowest && value <= highest;
    }
}
