package io.duckula.scheduler;

import io.duckula.common.job.JobControl;
import io.duckula.common.spec.JobSpec;
import io.duckula.common.spec.Resources;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.text.Sha256;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.Workload;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes the orders that launchers are given. */
final class Launches {
    private Launches() {}

    /** {@code id} is what the process will show at the job's lock. */
    static Launch of(Workload work, JobSpec job, @Nullable String schedule, String id, SpecStore specs) {
        ZooKeeperSettings zooKeeper = specs.session().settings();
        Map<String, String> secrets = new TreeMap<>(zooKeeper.secrets());
        secrets.putAll(specs.secrets().keyVariable());
        return new Launch(
                work,
                job.placement().resources(),
                new TreeMap<>(Map.of(
                        "zk", zooKeeper.address(), "rootpath", zooKeeper.root(), JobControl.LAUNCH_VARIABLE, id)),
                secrets,
                schedule);
    }

    /** Changes when a process must be started again. Consoles may differ in how they write ZooKeeper's address. */
    static String fingerprint(Resources resources) {
        return resources.memoryMib() + "/" + resources.millicores();
    }

    /** Changes when a release must be upgraded. The secret key in it keeps the digest from giving away a password. */
    static String fingerprint(Launch launch, List<SpecDocument> copied) {
        String all = String.join(
                "\n",
                fingerprint(launch.resources()),
                launch.environment().toString(),
                launch.secrets().toString(),
                String.valueOf(launch.schedule()),
                copied.stream().map(SpecDocument::toYaml).toList().toString());
        return Sha256.hex(all);
    }
}
