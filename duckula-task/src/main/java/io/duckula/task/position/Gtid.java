package io.duckula.task.position;

/**
 * One transaction's global id.
 *
 * @param source for MySQL {@code uuid} or {@code uuid:tag}, in lower case; for MariaDB {@code domain-server}
 * @param number for MariaDB unsigned
 */
public record Gtid(String source, long number, boolean mariaDb) {
    @Override
    public String toString() {
        return mariaDb ? source + "-" + Long.toUnsignedString(number) : source + ":" + number;
    }
}
