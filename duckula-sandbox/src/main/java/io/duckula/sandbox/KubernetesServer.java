package io.duckula.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A kube-apiserver on an etcd of its own. It validates, admits and stores objects as a cluster does, but it has no
 * controller and no node, so nothing makes pods or runs them.
 */
public final class KubernetesServer extends Server {
    private static final String VERSION = "1.34.3";

    private final Path programs;
    private final EtcdServer etcd;
    private final String token = UUID.randomUUID().toString();

    private KubernetesServer(Path programs, EtcdServer etcd) {
        super("kubernetes");
        this.programs = programs;
        this.etcd = etcd;
    }

    /** Starts an empty server, and returns once it is ready. */
    public static KubernetesServer start() {
        Path programs = Conda.environment(
                        "kubernetes-" + VERSION, "kubernetes-server=" + VERSION, "kubernetes-client=" + VERSION)
                .resolve("bin");
        EtcdServer etcd = EtcdServer.start();
        try {
            return launch(new KubernetesServer(programs, etcd));
        } catch (RuntimeException e) {
            etcd.close();
            throw e;
        }
    }

    /** Helm 4, or with {@code -Dduckula.helm=3} Helm 3. */
    public static Path helmProgram() {
        String version = System.getProperty("duckula.helm", "4").equals("3") ? "3.19.0" : "4.2.0";
        return Conda.environment("helm-" + version, "kubernetes-helm=" + version)
                .resolve("bin/helm");
    }

    public Path kubectlProgram() {
        return programs.resolve("kubectl");
    }

    /** A kubeconfig that leads to this server alone, as its administrator. */
    public Path kubeconfig() {
        return workspace().resolve("kubeconfig");
    }

    /** A kubeconfig that leads to this server alone, with another bearer token. */
    public String kubeconfigText(String bearerToken) {
        return """
                apiVersion: v1
                kind: Config
                current-context: sandbox
                clusters: [{name: sandbox, cluster: {server: "https://%s", certificate-authority: "%s"}}]
                users: [{name: sandbox, user: {token: "%s"}}]
                contexts: [{name: sandbox, context: {cluster: sandbox, user: sandbox}}]
                """.formatted(address(), certificate(), bearerToken);
    }

    /** Runs kubectl on this server with this input, and returns what it printed. */
    public String kubectl(String input, String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(kubectlProgram().toString(), "--kubeconfig=" + kubeconfig(), "--cache-dir=cache"));
        command.addAll(List.of(arguments));
        return workspace().run(command, input.getBytes(UTF_8));
    }

    /** Runs Helm on this server with this input, and returns what it printed. */
    public String helm(String input, String... arguments) {
        // Helm's own variables could name another server.
        List<String> command = new ArrayList<>(List.of(
                "env",
                "-i",
                "HOME=" + workspace().resolve("home"),
                helmProgram() + "",
                "--kubeconfig=" + kubeconfig()));
        command.addAll(List.of(arguments));
        return workspace().run(command, input.getBytes(UTF_8));
    }

    private Path certificate() {
        return workspace().resolve("certs/apiserver.crt");
    }

    @Override
    void prepare() throws IOException {
        Files.writeString(workspace().resolve("tokens.csv"), token + ",admin,1,system:masters\n");
        Files.writeString(kubeconfig(), kubeconfigText(token));
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            SelfSigned.writeKey(
                    generator.generateKeyPair().getPrivate(), workspace().resolve("accounts.key"));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    @Override
    List<String> command() {
        return List.of(
                programs.resolve("kube-apiserver").toString(),
                "--etcd-servers=" + etcd.url(),
                "--bind-address=" + Ports.HOST,
                "--advertise-address=" + Ports.HOST,
                "--secure-port=" + port(),
                "--endpoint-reconciler-type=none",
                "--cert-dir=certs",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                // No controller makes the default account that this plugin would demand of a pod.
                "--disable-admission-plugins=ServiceAccount",
                "--service-account-key-file=accounts.key",
                "--service-account-signing-key-file=accounts.key",
                "--service-account-issuer=https://" + address(),
                "--service-cluster-ip-range=10.96.0.0/24");
    }

    @Override
    boolean isReady() throws IOException {
        try (Socket plain = Ports.connect(port());
                Socket socket = SelfSigned.trusting(certificate())
                        .getSocketFactory()
                        .createSocket(plain, Ports.HOST, port(), true)) {
            socket.getOutputStream()
                    .write(("GET /readyz HTTP/1.0\r\nAuthorization: Bearer " + token + "\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes(12), UTF_8).endsWith(" 200");
        }
    }

    @Override
    void closeDependencies() {
        etcd.close();
    }
}
