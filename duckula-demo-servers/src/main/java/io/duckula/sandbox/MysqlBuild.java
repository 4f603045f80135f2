package io.duckula.sandbox;

import io.duckula.plugin.InvalidInputException;
import java.util.Arrays;
import java.util.stream.Collectors;

/** The database servers that the sandbox can start. MariaDB needs only Maven; the others need micromamba. */
public enum MysqlBuild {
    MYSQL_5_7("5.7", "5.7.20"),
    MYSQL_8_0("8.0", "8.0.33"),
    MYSQL_8_4("8.4", "8.4.2"),
    MYSQL_9("9", "9.6.0"),
    MARIADB("mariadb", "11.4.5");

    private final String label;
    private final String version;

    MysqlBuild(String label, String version) {
        this.label = label;
        this.version = version;
    }

    /** The build with this {@link #label}. */
    public static MysqlBuild ofLabel(String label) {
        return Arrays.stream(values())
                .filter(build -> build.label.equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "There is no MySQL build '" + label + "'.",
                        Arrays.stream(values())
                                .map(MysqlBuild::label)
                                .collect(Collectors.joining(", ", "Use one of ", "."))));
    }

    /** The short name, such as {@code 8.4}. */
    public String label() {
        return label;
    }

    /** The exact release, such as {@code 8.4.2}. */
    public String version() {
        return version;
    }

    /** Whether this is MySQL 8.0 or later. */
    public boolean isMysql8OrLater() {
        return this != MYSQL_5_7 && this != MARIADB;
    }
}
