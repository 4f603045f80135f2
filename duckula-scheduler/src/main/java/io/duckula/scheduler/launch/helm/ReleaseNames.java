package io.duckula.scheduler.launch.helm;

import io.duckula.common.text.Sha256;
import io.duckula.scheduler.launch.Workload;
import java.util.Locale;

/**
 * Names the releases of one server. Kubernetes allows far fewer characters than an id, so a name is as much of the id as
 * fits, for people, and then a hash that tells workloads, servers and installations apart. Running releases are found by
 * these names, so they must never change.
 *
 * @param root the installation's root in ZooKeeper
 */
record ReleaseNames(String root, String server) {
    /** The limit of a CronJob's name. It also leaves a Job room for its suffix. */
    private static final int MAX_LENGTH = 52;

    private static final int HASH_BYTES = 6;

    /** The label value that all of this server's releases carry. */
    String owner() {
        return hash(root + "\n" + server);
    }

    String of(Workload workload) {
        String hash = hash(
                String.join("\n", root, server, workload.label(), workload.job().id()));
        String readable = (workload.label() + "-" + workload.job().id())
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", "-");
        String cut = readable.substring(0, Math.min(readable.length(), MAX_LENGTH - hash.length() - 1));
        return cut + (cut.endsWith("-") ? "" : "-") + hash;
    }

    private static String hash(String text) {
        return Sha256.hex(text, HASH_BYTES);
    }
}
