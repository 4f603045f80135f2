package io.duckula.common.spec;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A place where the scheduler starts jobs.
 *
 * @param ssh null unless the type is {@link Type#SSH} or {@link Type#DOCKER}
 * @param cluster null unless the type is {@link Type#HELM}
 */
public record ServerSpec(
        String id,
        Type type,
        @Nullable SshAccess ssh,
        @Nullable ClusterAccess cluster,
        @Nullable String remark) implements Spec {
    /** How jobs are started there. */
    public enum Type {
        /** As processes on the console's own machine. */
        LOCAL,
        /** As processes on a machine that SSH reaches. */
        SSH,
        /** As containers on a machine that SSH reaches. */
        DOCKER,
        /** As Helm releases in a Kubernetes cluster. */
        HELM
    }

    static ServerSpec read(String id, FieldReader members) {
        Type type = members.optional("type", ServerSpec::type, Type.SSH);
        return new ServerSpec(
                id,
                type,
                type == Type.SSH || type == Type.DOCKER ? SshAccess.read(members) : null,
                type == Type.HELM ? ClusterAccess.read(members) : null,
                members.optional("remark", text -> text));
    }

    private static Type type(String text) {
        return switch (UserInput.fold(text)) {
            case "local" -> Type.LOCAL;
            case "ssh" -> Type.SSH;
            case "docker" -> Type.DOCKER;
            case "helm" -> Type.HELM;
            default ->
                throw new InvalidInputException(
                        "The server type " + UserInput.quote(text) + " is unknown.",
                        UserInput.suggest(text, List.of("local", "ssh", "docker", "helm")));
        };
    }

    /** The fields that say where its jobs are, with their values. */
    public Map<String, String> location() {
        Map<String, String> fields = new LinkedHashMap<>(Map.of("type", type.name()));
        if (ssh != null) {
            fields.put("host", ssh.login().host());
            fields.put("user", ssh.login().user());
            fields.put("directory", Objects.toString(ssh.directory(), ""));
        }
        if (cluster != null) {
            fields.put("namespace", Objects.toString(cluster.namespace(), ""));
        }
        return fields;
    }
}
