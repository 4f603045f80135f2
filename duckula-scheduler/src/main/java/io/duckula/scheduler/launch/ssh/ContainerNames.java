package io.duckula.scheduler.launch.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.text.Sha256;
import io.duckula.scheduler.launch.Workload;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names a server's containers so that the workload can be read back: {@code duckula-OWNER-task-users}, or
 * {@code duckula-OWNER-task.HEX} for an id with characters that the engines refuse.
 *
 * @param owner distinguishes the servers that share one container engine
 */
record ContainerNames(String owner) {
    private static final Pattern PLAIN = Pattern.compile("[\\w.-]+");
    private static final Pattern NAME = Pattern.compile("duckula-(\\w+)-([a-z]+)(?:-(.+)|\\.((?:[0-9a-f]{2})+))");

    /** On one host, a server is identified by its user and its directory. */
    static ContainerNames of(String user, String directory) {
        return new ContainerNames(Sha256.hex(user + ":" + directory, 4));
    }

    String name(Workload workload) {
        String id = workload.job().id();
        return "duckula-" + owner + "-" + workload.label()
                + (PLAIN.matcher(id).matches() ? "-" + id : "." + HexFormat.of().formatHex(id.getBytes(UTF_8)));
    }

    Optional<Workload> workload(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches() || !parts.group(1).equals(owner)) {
            return Optional.empty();
        }
        return Workload.labelled(
                parts.group(2),
                parts.group(3) != null
                        ? parts.group(3)
                        : new String(HexFormat.of().parseHex(parts.group(4)), UTF_8));
    }
}
