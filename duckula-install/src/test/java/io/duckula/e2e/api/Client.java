package io.duckula.e2e.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Talks to a console as one browser does, with cookies, or as one program with an API token. It follows no redirect. */
public final class Client {
    static final String FORM = "application/x-www-form-urlencoded";

    private final URI console;
    private final HttpClient http;
    private final Map<String, String> headers;

    public record Answer(HttpResponse<String> response) {
        public int status() {
            return response.statusCode();
        }

        public String body() {
            return response.body();
        }

        public String header(String name) {
            return response.headers().firstValue(name).orElse("");
        }

        public JsonNode json() {
            try {
                return new ObjectMapper().readTree(body());
            } catch (IOException e) {
                throw new AssertionError("Not JSON: " + body(), e);
            }
        }

        /** The body as JSON, of an answer that must have this status. */
        public JsonNode json(int expected) {
            assertThat(status()).as(body()).isEqualTo(expected);
            return json();
        }
    }

    public Client(URI console) {
        this(console, HttpClient.newBuilder());
    }

    Client(URI console, HttpClient.Builder http) {
        this(
                console,
                http.version(HttpClient.Version.HTTP_1_1)
                        .cookieHandler(new CookieManager())
                        .build(),
                Map.of());
    }

    private Client(URI console, HttpClient http, Map<String, String> headers) {
        this.console = console;
        this.http = http;
        this.headers = headers;
    }

    /** The same browser, sending one more header. */
    public Client with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Client(console, http, more);
    }

    public Answer logIn(String user, String password) {
        return form("login", "user", user, "password", password);
    }

    /** The same browser, sending the CSRF token of its login. */
    public Client withCsrf() {
        return with("X-CSRF-Token", csrfToken());
    }

    String csrfToken() {
        return get("api/v1/me").json(200).get("csrfToken").asText();
    }

    /** Begins a long operation, follows its run until that has finished, and returns what it has to tell. */
    public String finish(String path, String body) {
        String run =
                "api/v1/runs/" + send("POST", path, body).json(202).get("id").asText();
        JsonNode ended = await().atMost(ConsoleRig.PATIENCE)
                .until(
                        () -> get(run).json(200),
                        now -> !now.get("state").asText().equals("running"));
        assertThat(ended.get("state").asText()).as(ended.toString()).isEqualTo("finished");
        return ended.get("lines").toString();
    }

    public Answer get(String path) {
        return send("GET", path);
    }

    /** Posts names and values, in turn. */
    public Answer form(String path, String... fields) {
        StringJoiner body = new StringJoiner("&");
        for (int i = 0; i < fields.length; i += 2) {
            body.add(fields[i] + "=" + URLEncoder.encode(fields[i + 1], UTF_8));
        }
        return with("Content-Type", FORM).send("POST", path, body.toString());
    }

    public Answer send(String method, String path) {
        return send(method, path, HttpRequest.BodyPublishers.noBody());
    }

    public Answer send(String method, String path, String body) {
        return send(method, path, HttpRequest.BodyPublishers.ofString(body));
    }

    public Answer send(String method, String path, HttpRequest.BodyPublisher body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(console + path))
                .timeout(Duration.ofMinutes(2))
                .method(method, body);
        headers.forEach(request::header);
        try {
            return new Answer(http.send(request.build(), HttpResponse.BodyHandlers.ofString()));
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(method + " " + path, e);
        }
    }
}
