package io.duckula.released;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.duckula.common.Installation;
import io.duckula.common.job.JobStore;
import io.duckula.common.job.StoredJob;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.sandbox.testing.SharedServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** What a release left in ZooKeeper and in its data folder, put back under a root and in a folder of its own. */
final class RestoredInstallation implements AutoCloseable {
    final ZooKeeperSession session;
    final SpecStore specs;
    final Installation installation;

    /** With {@code running}, the locks and the other ephemeral nodes of its processes are there too. */
    RestoredInstallation(Release release, Path folder, boolean running) throws Exception {
        Path data = folder.resolve("data");
        try (Stream<Path> files = Files.walk(release.path("data"))) {
            for (Path file : files.toList()) {
                Files.copy(file, data.resolve(release.path("data").relativize(file)));
            }
        }
        String root = SharedServers.uniqueName("/released");
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), root));
        session.ensure(root);
        for (Map.Entry<String, byte[]> node : nodes(release, running).entrySet()) {
            // A status names its lock by the whole path.
            String moved = new String(node.getValue(), ISO_8859_1).replace("\"/duckula/", "\"" + root + "/");
            session.client().create().forPath(root + "/" + node.getKey(), moved.getBytes(ISO_8859_1));
        }
        specs = new SpecStore(session, new Secrets(Map.of(), data));
        installation = new Installation(folder, data);
    }

    /** By their paths under the root, each after its parent. */
    static Map<String, byte[]> nodes(Release release, boolean running) {
        Map<String, byte[]> nodes = new LinkedHashMap<>();
        (running ? Stream.of("persistent", "ephemeral") : Stream.of("persistent"))
                .forEach(lifetime -> release.json("zookeeper.json")
                        .get(lifetime)
                        .forEachEntry((path, data) -> nodes.put(path, Descriptions.bytes(data.asText()))));
        return nodes;
    }

    StoredJob job(String kind, String id) {
        return new StoredJob(session, kind, id);
    }

    JobStore state(String kind, String id) {
        return job(kind, id).readOnlyStore();
    }

    @Override
    public void close() {
        session.close();
    }
}
