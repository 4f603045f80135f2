package io.duckula.common.source;

import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.net.Address;
import io.duckula.common.net.ConnectionSettings;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A source's log as files, on its server or on this machine. */
public interface LogFiles {
    /** A connection to the files of one server. One thread uses it. */
    interface Server extends AutoCloseable {
        Address address();

        /** The size of each file in bytes, by its name, oldest first. */
        Map<String, Long> sizes();

        /** When the server began to write a file. */
        Instant begun(String name);

        /** Copies the named files, or all if none is named, and tells {@code done} the path of each complete copy. */
        void copy(List<String> names, Path folder, Consumer<Path> done);

        /** A complete copy of one file, which vanishes when the caller closes it. */
        FileChannel download(String name);

        @Override
        void close();
    }

    Server connect(ConnectionSettings server);

    /** Throws {@link DuckulaException} unless each of these files on this machine can be opened as part of a log. */
    void check(List<Path> files);

    /**
     * Reads files on this machine, for a reader that stores nothing.
     *
     * @param schema a script that defines the tables as of the start of the files, or null
     * @param server one that may be asked for the definitions, or null
     */
    Source<?> read(
            List<Path> files,
            ReadRange range,
            @Nullable Path schema,
            @Nullable ConnectionSettings server,
            JobContext context);
}
