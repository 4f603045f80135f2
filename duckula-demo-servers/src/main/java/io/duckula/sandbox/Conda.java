package io.duckula.sandbox;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Fetches native programs from conda-forge, through micromamba. */
final class Conda {
    private Conda() {}

    static boolean isInstalled() {
        return Programs.onPath("micromamba").isPresent();
    }

    /**
     * A cached environment with these packages; their programs are in its {@code bin}.
     *
     * @throws ServerUnavailableException if they cannot be fetched
     */
    static Path environment(String name, String... packages) {
        return environment(Cache.ofUser(), name, packages);
    }

    static Path environment(Cache cache, String name, String... packages) {
        return cache.get(name, (folder, workspace) -> {
            Path micromamba = Programs.onPath("micromamba")
                    .orElseThrow(() -> new ServerUnavailableException(
                            name + " comes from conda-forge, and micromamba is not on the PATH.",
                            "Install micromamba; it needs no root."));
            List<String> command = new ArrayList<>(List.of(micromamba.toString(), "create", "--yes", "--quiet"));
            command.addAll(List.of("--prefix", folder.toString(), "--override-channels", "--channel", "conda-forge"));
            command.addAll(List.of(packages));
            try {
                workspace.run(command);
            } catch (SandboxException e) {
                throw new ServerUnavailableException(
                        "micromamba could not fetch " + name + ": " + e.getMessage(),
                        "Check the network, and that conda-forge has it for this platform.");
            }
        });
    }
}
