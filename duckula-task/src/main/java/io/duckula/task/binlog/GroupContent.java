package io.duckula.task.binlog;

import io.duckula.task.ddl.Statement;
import io.duckula.task.position.GtidSet;
import java.util.function.Supplier;

/** Takes what is inside a {@link Group} while it is read, before its outcome is known. */
public interface GroupContent {
    /** For readers that want only positions. */
    GroupContent IGNORED = new GroupContent() {};

    default void tableMap(Event event, boolean mariaDb) {}

    default void rows(Event event) {}

    /** Any statement but those that open and end the group; {@code logged} gives its {@link LoggedStatement} during this call. */
    default void statement(Statement statement, Supplier<byte[]> logged) {}

    /** Something that may have changed rows and cannot be read; {@code what} is a phrase such as "an incident". */
    default void unreadable(String what) {}

    /** The transactions that a file's header counts but that the log never showed. */
    default void gap(GtidSet missing) {}

    /** Forget everything since the group began: the server died while writing it, and rolled it back. */
    default void abandoned() {}

    /** The server has begun a file at its start, and had not ended the one before. */
    default void crashed() {}
}
