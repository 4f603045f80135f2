package io.duckula.ops.console;

import java.net.URI;
import java.net.URL;
import java.net.http.HttpRequest;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Sets the watching of jobs up as the console's settings say. */
final class Monitoring {
    private static final String URL = "webhook.url";
    private static final int DAY_SECONDS = 86_400;

    private Monitoring() {}

    static Duration allowedLag(ConsoleSettings settings) {
        return Duration.ofSeconds(settings.number("lag.seconds", 60, 1, DAY_SECONDS));
    }

    static Duration webhookHold(ConsoleSettings settings) {
        return Duration.ofSeconds(settings.number("webhook.after.seconds", 30, 0, DAY_SECONDS));
    }

    /** Null if there is no webhook. The error does not repeat the address, which may hold a token. */
    static @Nullable URI webhookAddress(ConsoleSettings settings) {
        String text = settings.get(URL);
        if (text == null) {
            return null;
        }
        try {
            return HttpRequest.newBuilder(URI.create(text)).build().uri();
        } catch (IllegalArgumentException e) {
            throw settings.refuse(URL, "is not a web address.", "Write one that begins with http:// or https://.");
        }
    }
}
