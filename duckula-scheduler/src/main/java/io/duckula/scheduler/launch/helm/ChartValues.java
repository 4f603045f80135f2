package io.duckula.scheduler.launch.helm;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.duckula.common.Installation;
import io.duckula.common.spec.ClusterAccess;
import io.duckula.common.spec.ClusterAccess.Storage;
import io.duckula.common.spec.Resources;
import io.duckula.common.text.PropertiesFile;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.Workload;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a launch into the values of the chart duckula-job. */
final class ChartValues {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Helm reads JSON as YAML, which refuses these characters or takes them for line breaks. */
    private static final Pattern UNSAFE_IN_YAML =
            Pattern.compile("[\\x7f-\\x9f\\x{2028}\\x{2029}\\x{feff}\\x{fffe}\\x{ffff}]");

    private ChartValues() {}

    /**
     * Returns the values as JSON. A secret is included only if no existing Secret holds it.
     *
     * @param plugins the path of each jar under {@code plugins}, and its content in Base64
     * @param references for each secret variable that an existing Secret has, the name of that Secret
     */
    static String of(
            Launch launch,
            ClusterAccess cluster,
            Storage storage,
            String owner,
            Map<String, String> plugins,
            Map<String, String> references) {
        Map<String, Object> values = new HashMap<>();
        values.put("image", cluster.image());
        values.put("owner", owner);
        values.put("job", job(launch));
        values.put("env", environment(launch, cluster));
        Map<String, String> copied = new HashMap<>(launch.secrets());
        copied.keySet().removeAll(references.keySet());
        values.put("secretEnv", copied);
        values.put("secretRefs", references);
        values.put("existingSecrets", cluster.secrets());
        String claim = Objects.toString(storage.claim(), "");
        values.put("storage", Map.of("claim", claim, "hostPath", Objects.toString(storage.hostPath(), "")));
        values.put("plugins", plugins);
        values.put("resources", resources(launch.resources()));
        return UNSAFE_IN_YAML
                .matcher(JSON.valueToTree(values).toString())
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u%04x".formatted((int) found.group().charAt(0))));
    }

    /** The server's storage; else that of the variable {@code claimname}, else of {@code duckula-ops.properties}. */
    static Storage storage(ClusterAccess cluster, Map<String, String> environment, Installation installation) {
        if (cluster.storage() != null) {
            return cluster.storage();
        }
        String variable = PropertiesFile.setting(environment.get("claimname"));
        if (variable != null) {
            return Storage.claimname(variable);
        }
        PropertiesFile file = PropertiesFile.read(installation.conf().resolve("duckula-ops.properties"));
        Storage standalone =
                Storage.standalone(Objects.requireNonNullElse(file.get("duckula.ops.starttask.standalone"), "false"));
        String claim = file.get("duckula.ops.starttask.claimname");
        return standalone.hostPath() != null || claim == null ? standalone : Storage.claimname(claim);
    }

    private static Map<String, String> job(Launch launch) {
        Workload workload = launch.workload();
        return Map.of(
                "kind",
                workload.job().kind().label(),
                "id",
                workload.job().id(),
                "action",
                workload.action().name().toLowerCase(Locale.ROOT),
                "schedule",
                withSundayAsZero(Objects.toString(launch.schedule(), "")),
                "timeZone",
                "Etc/UTC");
    }

    /** Kubernetes refuses the weekday 7. */
    private static String withSundayAsZero(String schedule) {
        int weekdays = schedule.lastIndexOf(' ') + 1;
        return schedule.substring(0, weekdays)
                + schedule.substring(weekdays)
                        .replaceAll("([0-6])-7(?=,|$)", "$1-6,0")
                        .replaceAll("(?<=^|,)7(?=,|$)", "0");
    }

    private static Map<String, String> environment(Launch launch, ClusterAccess cluster) {
        Map<String, String> environment = launch.environmentWithHeap();
        if (cluster.zk() != null) {
            environment.put("zk", cluster.zk());
        }
        return environment;
    }

    private static Map<String, Object> resources(Resources resources) {
        Map<String, String> amounts = new HashMap<>(Map.of("memory", resources.memoryMib() + "Mi"));
        if (resources.millicores() != null) {
            amounts.put("cpu", resources.millicores() + "m");
        }
        return Map.of("requests", amounts, "limits", amounts);
    }
}
