package io.duckula.task.rows;

/** The column types of a table map. */
enum BinlogType {
    TINYINT(1),
    SMALLINT(2),
    INT(3),
    FLOAT(4),
    DOUBLE(5),
    /** With the other two old types: the format before MySQL 5.6, or MariaDB 5.3's, whose scale the map omits. */
    OLD_TIMESTAMP(7),
    BIGINT(8),
    MEDIUMINT(9),
    DATE(10),
    OLD_TIME(11),
    OLD_DATETIME(12),
    YEAR(13),
    VARCHAR(15),
    BIT(16),
    TIMESTAMP(17),
    DATETIME(18),
    TIME(19),
    /** The hidden column behind a multi-valued index. */
    TYPED_ARRAY(20),
    COMPRESSED_BLOB(140),
    COMPRESSED_VARCHAR(141),
    VECTOR(242),
    JSON(245),
    DECIMAL(246),
    ENUM(247),
    SET(248),
    BLOB(252),
    CHAR(254),
    GEOMETRY(255);

    private final int code;

    BinlogType(int code) {
        this.code = code;
    }

    static BinlogType of(int code) {
        for (BinlogType type : values()) {
            if (type.code == code) {
                return type;
            }
        }
        throw new MalformedEventException(
                "The table map holds the column type " + code + ", which duckula does not know.",
                "If the table dates from before MySQL 5.0, rebuild it with ALTER TABLE ... FORCE. If the type is new,"
                        + " upgrade duckula or leave the table out of the rules.",
                null);
    }

    int code() {
        return code;
    }

    boolean isNumber() {
        return switch (this) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL -> true;
            default -> false;
        };
    }

    /** Whether a charset tells text from bytes. */
    boolean isString() {
        return this == CHAR || this == VARCHAR || this == BLOB || isCompressed();
    }

    boolean isCompressed() {
        return this == COMPRESSED_BLOB || this == COMPRESSED_VARCHAR;
    }

    boolean hasLabels() {
        return this == ENUM || this == SET;
    }

    boolean isOldTemporal() {
        return this == OLD_TIMESTAMP || this == OLD_TIME || this == OLD_DATETIME;
    }
}
