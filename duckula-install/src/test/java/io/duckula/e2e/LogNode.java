package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.duckula.sandbox.KubernetesServer;
import io.duckula.sandbox.Ports;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Stands in for a kubelet, as far as logs go: it answers each request that the API server passes on with its address. */
final class LogNode implements AutoCloseable {
    static final String NAME = "loopback";
    private static final String PASSWORD = "throwaway";

    private final HttpsServer server;

    LogNode(KubernetesServer cluster, Path folder) throws Exception {
        server = HttpsServer.create(new InetSocketAddress(Ports.HOST, Ports.free()), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(selfSigned(folder.resolve("node.p12"))));
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream body = exchange.getResponseBody()) {
                body.write(exchange.getRequestURI().toString().getBytes(UTF_8));
            }
        });
        server.start();
        cluster.kubectl("""
                apiVersion: v1
                kind: Node
                metadata: {name: %s}
                status:
                  addresses: [{type: InternalIP, address: %s}]
                  daemonEndpoints: {kubeletEndpoint: {Port: %d}}
                """.formatted(NAME, Ports.HOST, server.getAddress().getPort()), "create", "-f", "-");
    }

    private static SSLContext selfSigned(Path store) throws Exception {
        List<String> command =
                new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/keytool", "-genkeypair"));
        command.addAll(List.of("-keyalg", "EC", "-dname", "CN=node", "-storepass", PASSWORD, "-keystore", store + ""));
        Process keytool =
                new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
        assertThat(keytool.waitFor()).isZero();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
