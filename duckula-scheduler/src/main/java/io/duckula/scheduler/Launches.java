package io.duckula.scheduler;

import io.duckula.common.job.JobControl;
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

/** Builds launch requests, and the fingerprints that tell when a running process is out of date. */
final class Launches {
    private Launches() {}

    /** The process publishes {@code id} in its lock node, which is how the scheduler recognises it. */
    static Launch of(Workload workload, Resources resources, @Nullable String schedule, String id, SpecStore specs) {
        Map<String, String> environment = environment(specs);
        environment.put(JobControl.LAUNCH_VARIABLE, id);
        return new Launch(workload, resources, environment, secrets(specs), schedule);
    }

    /** The variables by which a process finds the same ZooKeeper. */
    static Map<String, String> environment(SpecStore specs) {
        ZooKeeperSettings zooKeeper = specs.session().settings();
        return new TreeMap<>(Map.of("zk", zooKeeper.address(), "rootpath", zooKeeper.root()));
    }

    static Map<String, String> secrets(SpecStore specs) {
        Map<String, String> secrets = new TreeMap<>(specs.session().settings().secrets());
        secrets.putAll(specs.secrets().keyVariables());
        return secrets;
    }

    /**
     * Changes when a process must be restarted. ZooKeeper's address is left out, because consoles may spell it
     * differently.
     */
    static String fingerprint(Resources resources) {
        return resources.memoryMib() + "/" + resources.millicores();
    }

    /**
     * Changes when a release must be upgraded. The secret key salts the digest, so no password can be guessed from it.
     */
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
