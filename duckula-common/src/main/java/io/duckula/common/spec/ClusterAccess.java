package io.duckula.common.spec;

/** How a Kubernetes cluster is reached with Helm. */
public record ClusterAccess(String namespace) {
    static ClusterAccess read(Members server) {
        return new ClusterAccess(server.optional("namespace", text -> text, "default"));
    }
}
