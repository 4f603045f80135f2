package io.duckula.plugin.change;

/** The family of a column's type. Later releases may add constants, so give a switch a default. */
public enum ColumnType {
    TINYINT,
    SMALLINT,
    MEDIUMINT,
    INT,
    BIGINT,
    DECIMAL,
    FLOAT,
    DOUBLE,
    BIT,
    YEAR,
    DATE,
    TIME,
    DATETIME,
    TIMESTAMP,
    CHAR,
    VARCHAR,
    /** TINYTEXT to LONGTEXT. */
    TEXT,
    BINARY,
    VARBINARY,
    /** TINYBLOB to LONGBLOB. */
    BLOB,
    ENUM,
    SET,
    JSON,
    /** Every spatial type: a four-byte SRID followed by WKB. */
    GEOMETRY,
    /** Little-endian 32-bit floats. */
    VECTOR;

    /** Whether values are whole numbers: the integer types, BIT and YEAR. */
    public boolean isIntegral() {
        return switch (this) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, BIT, YEAR -> true;
            default -> false;
        };
    }

    /** Whether values are bytes, whose text form is Base64. */
    public boolean isBinary() {
        return switch (this) {
            case BINARY, VARBINARY, BLOB, GEOMETRY, VECTOR -> true;
            default -> false;
        };
    }
}
