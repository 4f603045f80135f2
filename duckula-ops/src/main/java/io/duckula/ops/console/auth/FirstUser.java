package io.duckula.ops.console.auth;

import io.duckula.common.DraftFile;
import io.duckula.common.Installation;
import io.duckula.common.MachineCodes;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator that an installation without users is given, so that there is never a default password. */
public final class FirstUser {
    public static final String NAME = "admin";

    private static final Logger LOG = LoggerFactory.getLogger(FirstUser.class);

    private FirstUser() {}

    /** The file that holds a generated first password, on one line. */
    public static Path passwordFile(Installation installation) {
        return installation.data().resolve("first-password");
    }

    /**
     * Adds the user if there are no users.
     *
     * @param chosen the password to give it; null to generate one and write it to {@link #passwordFile}
     */
    public static void ensure(UserStore users, Installation installation, @Nullable String chosen) {
        if (!users.list().isEmpty()) {
            return;
        }
        if (chosen != null) {
            if (create(users, chosen)) {
                LOG.info("Added the user {}, with the configured first password.", NAME);
            }
            return;
        }
        Path file = passwordFile(installation);
        String password = UserStore.generatePassword();
        try {
            Files.createDirectories(installation.data());
            // The file is written first, so that no user is stored whose password is lost.
            try (DraftFile draft = DraftFile.of(file)) {
                Files.writeString(draft.path(), password + "\n");
                if (create(users, password)) {
                    draft.publish();
                    LOG.info("Added the user {}. Its password is in {}; change it, and delete that file.", NAME, file);
                }
            }
        } catch (IOException e) {
            throw new FatalException(
                    MachineCodes.DATA_FOLDER,
                    "Cannot write the first password to " + file + " (" + e + ").",
                    "Make DUCKULA_DATA writable, or set DUCKULA_CONSOLE_FIRST_PASSWORD.",
                    e);
        }
    }

    /** False if another console, starting at the same time, came first. */
    private static boolean create(UserStore users, String password) {
        try {
            users.create(NAME, Role.OPERATOR, password);
            return true;
        } catch (InvalidInputException e) {
            if (users.find(NAME) == null) {
                throw new InvalidInputException("Cannot add the first user. " + e.problem(), e.cure(), e);
            }
            return false;
        }
    }
}
