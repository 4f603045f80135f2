package io.duckula.client;

/**
 * The family of a column's type, named as in MySQL. The protobuf formats report ENUM and SET as {@link #CHAR}, and VECTOR
 * as {@link #BLOB}. The format {@code json} tells only {@link #BIGINT}, {@link #DOUBLE} and {@link #UNKNOWN} apart. Later
 * releases may add constants.
 */
public enum SqlType {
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
    TEXT,
    BINARY,
    VARBINARY,
    BLOB,
    JSON,
    GEOMETRY,
    /** The message does not tell. */
    UNKNOWN;

    /** Returns whether the values are bytes, whose text is Base64. */
    public boolean isBinary() {
        return this == BINARY || this == VARBINARY || this == BLOB || this == GEOMETRY;
    }
}
