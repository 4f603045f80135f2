package io.duckula.common.source;

import io.duckula.common.Installation;
import io.duckula.common.job.JobContext;
import io.duckula.common.job.Source;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** One type of source database. {@link ServiceLoader} finds it, by an instance's {@code type}. Safe from any thread. */
public interface SourceConnector {
    /**
     * The connector of a type.
     *
     * @throws InvalidInputException if there is none
     */
    static SourceConnector of(String type) {
        List<String> known = new ArrayList<>();
        for (SourceConnector connector : InstalledConnectors.ALL) {
            if (connector.type().equals(type)) {
                return connector;
            }
            known.add(connector.type());
        }
        throw new InvalidInputException(
                "There is no source of the type " + UserInput.quote(type) + ".",
                "The types are: " + String.join(", ", known) + ".");
    }

    /** The connector whose addresses start with this scheme, in any letter case. */
    static Optional<SourceConnector> ofScheme(String scheme) {
        return InstalledConnectors.ALL.stream()
                .filter(connector -> connector.schemes().contains(scheme.toLowerCase(Locale.ROOT)))
                .findFirst();
    }

    /** In lower case. */
    String type();

    /** What an address of this type may start with, before {@code ://}. */
    List<String> schemes();

    int defaultPort();

    /** The variable in which this type's own clients look for a password. */
    String passwordVariable();

    /** What is wrong with the settings for this type, each about its member. It asks no server. */
    List<Finding> checkConnection(ConnectionSettings server);

    /** The same for the slot and the publication that a reader names. */
    default List<Finding> checkSlot(@Nullable String slot, @Nullable String publication) {
        return slot == null && publication == null
                ? List.of()
                : List.of(Finding.error(
                                "A source of the type " + type() + " has neither slots nor publications.",
                                "Leave them out.")
                        .about(slot == null ? "publication" : "slot"));
    }

    /** Throws {@link InvalidInputException} unless the text has the form of a position. It asks no server. */
    void checkPosition(String text, ZoneId zone);

    /** Whether the first of two well-formed positions certainly lies after the second. */
    default boolean isAfter(String one, String other, ZoneId zone) {
        return false;
    }

    /** An instance of this type. Nothing is connected yet. */
    SourceDatabase open(InstanceSpec instance, InstanceState state, Installation installation);

    /** Follows a server for a reader that stores nothing, and gives up if its first connection fails. */
    Source<?> tail(ConnectionSettings server, ReadRange range, Installation installation, JobContext context);

    /** Empty if this type's log cannot be had as files. */
    default Optional<LogFiles> logFiles(Installation installation) {
        return Optional.empty();
    }

    /** As {@link #logFiles}, for a caller that cannot do without them. */
    default LogFiles requireLogFiles(Installation installation) {
        return logFiles(installation)
                .orElseThrow(() -> new InvalidInputException(
                        "A source of the type " + type() + " has no log files.", "Choose an instance that has them."));
    }
}
