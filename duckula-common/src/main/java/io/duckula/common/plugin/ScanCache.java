package io.duckula.common.plugin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads each place once, and again when its jars have changed. An old class loader is not closed, since a job may still
 * use it; it goes with its last user.
 */
final class ScanCache {
    private static final Logger LOG = LoggerFactory.getLogger(ScanCache.class);

    private final Map<Path, Loaded> loaded = new HashMap<>();

    private record Loaded(List<String> fingerprints, String build, PluginScan scan) {}

    synchronized PluginScan scan(PluginLocation place) {
        Path path = place.path();
        if (!Files.exists(path)) {
            return new PluginScan(
                    List.of(),
                    "The plugin '" + place.name() + "' is registered at " + path
                            + ", which this machine does not have.");
        }
        List<String> fingerprints = fingerprints(path);
        Loaded known = loaded.get(path);
        if (known == null || !known.fingerprints().equals(fingerprints)) {
            loaded.keySet().removeIf(Files::notExists);
            known = new Loaded(
                    fingerprints,
                    place.source() == PluginLocation.Source.BUILT_IN ? "" : PluginLocation.buildOf(path),
                    PluginScan.of(path));
            loaded.put(path, known);
            if (known.scan().fault() != null && place.source() != PluginLocation.Source.REGISTERED) {
                LOG.warn(
                        "{} Repair or remove it; other plugins are not affected.",
                        known.scan().fault());
            }
        }
        return place.build() == null || place.build().equals(known.build())
                ? known.scan()
                : new PluginScan(
                        List.of(),
                        "The plugin '" + place.name() + "' is registered as the build " + place.build() + ", and "
                                + path + " on this machine is the build " + known.build() + ".");
    }

    private static List<String> fingerprints(Path location) {
        List<String> fingerprints = new ArrayList<>();
        try {
            for (Path jar : PluginClassLoader.jarsOf(location)) {
                BasicFileAttributes file = Files.readAttributes(jar, BasicFileAttributes.class);
                fingerprints.add(jar + " " + file.fileKey() + " " + file.size() + " " + file.lastModifiedTime());
            }
        } catch (IOException | UncheckedIOException reportedByTheScan) {
            fingerprints.add(reportedByTheScan.toString());
        }
        return fingerprints;
    }
}
