package io.duckula.scheduler;

import io.duckula.common.spec.ServerSpec;
import io.duckula.common.text.PropertiesFile;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which servers take a job that has no {@code runOn}.
 *
 * @param name null if the setting is absent
 */
record StartPattern(@Nullable String name, Set<ServerSpec.Type> types) {
    static final String KEY = "duckula.ops.starttask.pattern";
    /** As no pattern, but jobs never run on the console's machine for want of a server. */
    private static final String REMOTE = "remote";

    private static final Set<ServerSpec.Type> PROCESSES = Set.of(ServerSpec.Type.SSH, ServerSpec.Type.LOCAL);

    /** Reads the variable {@code taskpattern}, or {@code duckula-ops.properties} if that is not set. */
    static StartPattern resolve(Map<String, String> environment, Path conf) {
        Path file = conf.resolve("duckula-ops.properties");
        String variable = PropertiesFile.setting(environment.get("taskpattern"));
        String name = variable != null ? variable : PropertiesFile.read(file).get(KEY);
        if (name == null) {
            return new StartPattern(null, PROCESSES);
        }
        return new StartPattern(
                UserInput.fold(name),
                switch (UserInput.fold(name)) {
                    case "process", REMOTE -> PROCESSES;
                    case "local" -> Set.of(ServerSpec.Type.LOCAL);
                    case "docker" -> Set.of(ServerSpec.Type.DOCKER);
                    case "helm", "tiller" -> Set.of(ServerSpec.Type.HELM);
                    default ->
                        throw new InvalidInputException(
                                (variable != null ? "The variable taskpattern" : KEY + " in " + file) + " is "
                                        + UserInput.quote(name) + ".",
                                "Write process, local, docker, helm or remote.");
                });
    }

    /** Returns the ids of the declared servers that match the pattern. */
    List<String> select(Collection<ServerSpec> declared) {
        List<String> suitable = declared.stream()
                .filter(server -> types.contains(server.type()))
                .map(ServerSpec::id)
                .toList();
        if (!suitable.isEmpty()) {
            return suitable;
        }
        if ((declared.isEmpty() && !REMOTE.equals(name)) || types.equals(Set.of(ServerSpec.Type.LOCAL))) {
            return List.of(Launchers.CONSOLE_MACHINE.id());
        }
        return namesAType() ? List.of() : declared.stream().map(ServerSpec::id).toList();
    }

    boolean namesAType() {
        return name != null && !name.equals(REMOTE);
    }
}
