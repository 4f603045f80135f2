package io.duckula.ops.migration;

import io.duckula.common.spec.Kind;
import io.duckula.common.text.PropertiesFile;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Translates the machines and the cluster on which the original ran jobs. */
record ServerImport(
        OldTree tree, PropertiesFile console, @Nullable String image) {
    private static final String NEEDS_IMAGE = "Import again with --image, naming an image of this duckula.";

    ServerImport(OldTree tree, Path conf, @Nullable String image) {
        this(tree, PropertiesFile.readOriginal(conf.resolve("duckula-ops.properties")), image);
    }

    void translate(Plan plan) {
        plan.translateEach(tree, "servers", Kind.SERVER, this::machine);
        if ("tiller".equalsIgnoreCase(console.get("duckula.ops.starttask.pattern"))) {
            if (image == null) {
                plan.leaveOut("server/kubernetes", "Jobs ran in Kubernetes, on the old image. " + NEEDS_IMAGE);
            } else {
                plan.add(cluster());
            }
        }
    }

    private Candidate machine(String address) {
        if (address.equals("localhost")) {
            throw new InvalidInputException(
                    "It stands for the old console, where no job was started.",
                    "To run jobs on the new console's machine, apply a server of the type local.");
        }
        OldNode node = tree.node("servers/" + address);
        if (node.text("os", "").equalsIgnoreCase("windows")) {
            throw new InvalidInputException("It runs Windows, where jobs cannot be started.", "Use another machine.");
        }
        boolean docker = node.isYes("useDocker");
        if (docker && image == null) {
            throw new InvalidInputException("It ran jobs in Docker, on the old image.", NEEDS_IMAGE);
        }
        Candidate server = new Candidate(Kind.SERVER, address)
                .set("type", docker ? "docker" : "ssh")
                .set("host", address)
                .set("port", node.text("serverPort"))
                .set("user", Objects.toString(console.get("common.os.ssh.username"), "duckula"))
                .set("password", console.get("common.os.ssh.pwd"))
                .set("image", docker ? image : null)
                .set("remark", node.text("remark") == null ? node.text("name") : node.text("remark"));
        server.note("The original trusted any host key. Add its hostKey, then initialise it.");
        return server;
    }

    private Candidate cluster() {
        String standalone = Objects.toString(console.get("duckula.ops.starttask.standalone"), "false");
        // The stock value, -1, names no namespace.
        String namespace = console.get("common.kubernetes.apiserver.namespace.default");
        boolean shared = standalone.matches("(?i)false|no");
        Candidate server = new Candidate(Kind.SERVER, "kubernetes")
                .set("type", "helm")
                .set("image", image)
                .set("namespace", "-1".equals(namespace) ? null : namespace)
                .set("claimname", shared ? console.get("duckula.ops.starttask.claimname") : null)
                .set("standalone", shared ? null : standalone);
        server.note(
                "Tiller's address is of no use any more. Add a kubeconfig, unless the console runs in that cluster.");
        return server;
    }
}
