package io.duckula.scheduler.launch.helm;

import io.duckula.common.Installation;
import io.duckula.common.plugin.PluginLocation;
import io.duckula.common.spec.PluginSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.plugin.FatalException;
import io.duckula.scheduler.launch.LaunchCodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;

/** Gathers the user's plugins for a release. The built-in ones are in the image. */
final class PluginJars {
    /**
     * Helm stores a release in one Secret of at most 1 MiB. The jars are in it twice, as values and as the manifest, and
     * Base64 then adds a third.
     */
    private static final int MAX_BYTES = 320 << 10;

    private final Map<String, Path> jars = new TreeMap<>();

    private PluginJars() {}

    /** The path of each jar under a pod's {@code plugins} folder, and its content in Base64. */
    static Map<String, String> encode(String server, Installation installation, SpecStore specs) {
        PluginJars found = new PluginJars();
        try {
            for (PluginLocation place : PluginLocation.all(installation.plugins(), specs.readable(PluginSpec.class))) {
                if (place.source() != PluginLocation.Source.BUILT_IN && !place.isOtherBuild()) {
                    found.add(place);
                }
            }
            return found.read(server);
        } catch (IOException e) {
            throw new FatalException(
                    LaunchCodes.CLUSTER_PLUGINS,
                    "Cannot read the plugins to send to server " + server + " (" + e + ").",
                    "Make them readable on the console's machine, or set the server's sendPlugins to false.",
                    e);
        }
    }

    private void add(PluginLocation place) throws IOException {
        for (Path jar : place.jars()) {
            if (jar.toString().endsWith(".jar") && Files.isRegularFile(jar)) {
                jars.put(
                        place.copyName()
                                + (jar.equals(place.path())
                                        ? ""
                                        : "/" + place.path().relativize(jar)),
                        jar);
            }
        }
    }

    private Map<String, String> read(String server) throws IOException {
        long bytes = 0;
        for (Path jar : jars.values()) {
            bytes += Files.size(jar);
        }
        if (bytes > MAX_BYTES) {
            throw new FatalException(
                    LaunchCodes.CLUSTER_PLUGINS,
                    "The plugins take " + bytes + " bytes, and a release on server " + server + " can carry "
                            + MAX_BYTES + ".",
                    "Put them in the image or in the folder plugins of its storage, and set its sendPlugins to false.");
        }
        Map<String, String> encoded = new TreeMap<>();
        for (Map.Entry<String, Path> jar : jars.entrySet()) {
            encoded.put(jar.getKey(), Base64.getEncoder().encodeToString(Files.readAllBytes(jar.getValue())));
        }
        return encoded;
    }
}
