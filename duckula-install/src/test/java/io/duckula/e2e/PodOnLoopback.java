package io.duckula.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.duckula.sandbox.KubernetesServer;
import io.duckula.sandbox.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs the container of a pod, as the API server holds it, as a plain process. The image's folders become the distribution
 * and a temporary one, and its port a free one on loopback; all else comes from the pod and from what it refers to.
 */
final class PodOnLoopback implements AutoCloseable {
    final Map<String, String> environment = new HashMap<>();

    private final KubernetesServer cluster;
    private final String namespace;
    private final JsonNode container;
    private final Duckula duckula;
    private final int port = Ports.free();

    PodOnLoopback(KubernetesServer cluster, String namespace, JsonNode pod, Path folder) throws IOException {
        this.cluster = cluster;
        this.namespace = namespace;
        this.container = pod.at("/containers/0");
        this.duckula = new Duckula(folder).defaultLogin();
        for (JsonNode source : container.path("envFrom")) {
            fetch("secret", source.at("/secretRef/name"))
                    .path("data")
                    .properties()
                    .forEach(entry -> environment.put(entry.getKey(), new String(decode(entry.getValue()), UTF_8)));
        }
        for (JsonNode variable : container.path("env")) {
            JsonNode reference = variable.at("/valueFrom/secretKeyRef");
            if (!reference.isMissingNode()) {
                JsonNode entry = fetch("secret", reference.get("name"))
                        .path("data")
                        .path(reference.get("key").asText());
                environment.put(variable.path("name").asText(), new String(decode(entry), UTF_8));
            } else {
                environment.put(
                        variable.path("name").asText(),
                        variable.path("value").asText().replace("$$", "$"));
            }
        }
        for (JsonNode mount : container.path("volumeMounts")) {
            for (JsonNode volume : pod.path("volumes")) {
                if (volume.has("configMap") && volume.get("name").equals(mount.get("name"))) {
                    unpack(
                            volume.get("configMap"),
                            Path.of(localised(mount.get("mountPath").asText())));
                }
            }
        }
    }

    Path data() {
        return duckula.data();
    }

    Duckula.Running start() {
        environment.forEach((name, value) -> duckula.env(name, localised(value)));
        duckula.javaOption("-XX:TieredStopAtLevel=1");
        List<String> arguments = new ArrayList<>();
        container.path("args").forEach(argument -> arguments.add(localised(argument.asText())));
        return duckula.launcher(Path.of(localised(container.at("/command/0").asText())))
                .start(arguments.toArray(String[]::new));
    }

    /** The status with which the process answers a probe, such as {@code readinessProbe}; 0 if it does not listen. */
    int probe(String name) throws InterruptedException {
        URI uri = URI.create("http://" + Ports.HOST + ":" + port
                + container.path(name).at("/httpGet/path").asText());
        try {
            return HttpClient.newHttpClient()
                    .send(HttpRequest.newBuilder(uri).build(), BodyHandlers.discarding())
                    .statusCode();
        } catch (IOException notYet) {
            return 0;
        }
    }

    private String localised(String text) {
        return text.replaceFirst(
                        "(^|(?<=:))" + container.at("/ports/0/containerPort").asInt(2780) + "$", "" + port)
                .replace("0.0.0.0", Ports.HOST)
                .replace("/data/duckula-data", data().toString())
                .replace("/opt/duckula", Duckula.HOME.toString());
    }

    private void unpack(JsonNode source, Path folder) throws IOException {
        JsonNode files = fetch("configmap", source.get("name")).path("binaryData");
        for (JsonNode item : source.path("items")) {
            Path file = folder.resolve(item.get("path").asText());
            Files.createDirectories(file.getParent());
            Files.write(file, decode(files.path(item.get("key").asText())));
        }
    }

    private JsonNode fetch(String kind, JsonNode name) {
        return FoldedTables.parse(cluster.kubectl("", "get", kind, name.asText(), "-n", namespace, "-o", "json"));
    }

    private static byte[] decode(JsonNode base64) {
        return Base64.getDecoder().decode(base64.asText());
    }

    @Override
    public void close() {
        duckula.close();
    }
}
