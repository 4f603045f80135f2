package io.duckula.sandbox;

import java.nio.file.Path;
import java.util.List;

/** The account as which root runs the servers that refuse to run as root. */
final class Nobody {
    static final String ID = "65534";
    static final boolean NEEDED = "root".equals(System.getProperty("user.name"));

    private Nobody() {}

    /** Where such a server's files go. Root's own temporary folder may lie in a home that nobody else may enter. */
    static Path temporaryFolder() {
        return NEEDED ? Path.of("/tmp") : Workspace.DEFAULT_PARENT;
    }

    /** What goes in front of such a server's command. */
    static List<String> commandPrefix() {
        if (!NEEDED) {
            return List.of();
        }
        Path setpriv = Programs.onPath("setpriv")
                .orElseThrow(() -> new ServerUnavailableException(
                        "The server does not run as root, and setpriv is not on the PATH.",
                        "Install util-linux, or run as another user."));
        return List.of(setpriv.toString(), "--reuid=" + ID, "--regid=" + ID, "--clear-groups");
    }
}
