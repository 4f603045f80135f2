package io.duckula.common.spec;

import io.duckula.common.text.UserInput;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a Kubernetes cluster is reached with Helm, and what its pods are given. Paths are read on the console's machine.
 *
 * @param namespace null for that of the context
 * @param kubeconfig null for what Helm finds itself, which in a pod is its service account
 * @param zk ZooKeeper's address as pods reach it; null for the console's
 * @param storage null to leave it to the console's settings
 * @param secrets the names of existing Secrets, whose entries become variables of every job
 * @param sendPlugins false if the image or the storage holds the user's plugins
 * @param valuesFile further values of the jobs' chart
 */
public record ClusterAccess(
        String image,
        @Nullable String namespace,
        @Nullable Path kubeconfig,
        @Nullable String context,
        @Nullable String zk,
        @Nullable Storage storage,
        List<String> secrets,
        boolean sendPlugins,
        @Nullable Path valuesFile,
        String helm,
        String kubectl) {
    private static final String LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?";
    private static final Pattern NAMESPACE = Pattern.compile(LABEL);
    private static final Pattern OBJECT = Pattern.compile("(?=.{1,253}$)" + LABEL + "(?:\\." + LABEL + ")*");

    /**
     * What a pod has as its data folder: a claim, a folder of its node, or with neither an empty folder of its own.
     */
    public record Storage(@Nullable String claim, @Nullable String hostPath) {
        public static final Storage EMPTY = new Storage(null, null);

        /** An existing PersistentVolumeClaim. */
        public static Storage claimname(String text) {
            return new Storage(name(text, OBJECT, "claimname"), null);
        }

        /** A folder of the node: its path, {@code true} for the usual one, or {@code false} for none. */
        public static Storage standalone(String text) {
            return switch (UserInput.fold(text)) {
                case "true", "yes" -> new Storage(null, "/data/duckula-data");
                case "false", "no" -> EMPTY;
                default -> {
                    if (!text.matches("/\\P{Cntrl}+") || (text + "/").contains("/../")) {
                        throw new InvalidInputException(
                                "The standalone folder " + UserInput.quote(text) + " is not allowed.",
                                "Write true, false, or an absolute path without '..'.");
                    }
                    yield new Storage(null, text);
                }
            };
        }
    }

    static ClusterAccess read(FieldReader server) {
        return new ClusterAccess(
                server.required("image", SshAccess::image, ""),
                server.optional("namespace", text -> name(text, NAMESPACE, "namespace")),
                server.optional("kubeconfig", FieldValues::path),
                server.optional("context", text -> text),
                server.optional("zk", text -> ZooKeeperSettings.of(text, "/").address()),
                storage(server),
                server.list("secrets", text -> name(text, OBJECT, "Secret")),
                server.optional("sendPlugins", FieldValues::flag, true),
                server.optional("valuesFile", FieldValues::path),
                server.optional("helm", ClusterAccess::program, "helm"),
                server.optional("kubectl", ClusterAccess::program, "kubectl"));
    }

    private static @Nullable Storage storage(FieldReader server) {
        Storage claim = server.optional("claimname", Storage::claimname);
        Storage standalone = server.optional("standalone", Storage::standalone);
        if (claim != null && standalone != null && standalone.hostPath() != null) {
            server.refuse("standalone", "The server has both a claimname and a standalone folder.", "Remove one.");
        }
        return claim != null ? claim : standalone;
    }

    private static String program(String text) {
        return FieldValues.path(text).toString();
    }

    private static String name(String text, Pattern form, String what) {
        if (!form.matcher(text).matches()) {
            throw new InvalidInputException(
                    "The " + what + " " + UserInput.quote(text) + " is not a name that Kubernetes allows.",
                    "Use up to 63 lower-case letters, digits and '-', with no '-' first or last.");
        }
        return text;
    }
}
