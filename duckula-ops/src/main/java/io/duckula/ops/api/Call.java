package io.duckula.ops.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.TextFiles;
import io.duckula.common.text.UserInput;
import io.duckula.engine.Engine;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.auth.Caller;
import io.duckula.ops.console.guard.Guard;
import io.duckula.ops.console.guard.Refusal;
import io.duckula.plugin.InvalidInputException;
import io.duckula.scheduler.Fleet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** One request, as its route's handler sees it. */
record Call(
        ConsoleServices services,
        HttpServletRequest request,
        HttpServletResponse response,
        Map<String, String> parts,
        Map<String, String> query) {

    static Call of(
            ApiRoute route, Map<String, String> parts, HttpServletRequest request, HttpServletResponse response) {
        Map<String, String> query =
                query(request.getQueryString(), route.parameters().keySet());
        return new Call(ConsoleServices.of(request.getServletContext()), request, response, parts, query);
    }

    /**
     * The container is not asked, because it would use up a body that is labelled as a form, as curl's are. A name
     * that is not known is refused: passing over a misspelt {@code dryRun} would make the change.
     */
    static Map<String, String> query(@Nullable String text, Set<String> known) {
        Map<String, String> values = new HashMap<>();
        for (String pair : Objects.toString(text, "").split("&", -1)) {
            if (pair.isEmpty()) {
                continue;
            }
            String[] halves = pair.split("=", 2);
            String name = decode(halves[0]);
            if (!known.contains(name)) {
                throw new InvalidInputException(
                        "The parameter " + UserInput.quote(name) + " is unknown.",
                        known.isEmpty() ? "This route takes none." : UserInput.suggest(name, known));
            }
            if (values.put(name, halves.length == 1 ? "" : decode(halves[1])) != null) {
                throw new InvalidInputException("The parameter " + name + " is given twice.", "Remove one of them.");
            }
        }
        return values;
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException("The query has a % that starts no escape.", "Write it as %25.", e);
        }
    }

    Engine engine() {
        return services.engine();
    }

    Fleet fleet() {
        return services.fleet();
    }

    Caller caller() {
        return Caller.of(request);
    }

    /** Where the application is in its container; empty at the root. */
    String contextPath() {
        return request.getServletContext().getContextPath();
    }

    /** A varying part of the path. */
    String part(String name) {
        return requireNonNull(parts.get(name), name);
    }

    /** The spec that the path's id names, which must exist. */
    SpecKey existing(Kind kind) {
        return document(kind).key();
    }

    /** The server that the path's id names. The console's own machine is one without having a spec. */
    SpecKey server() {
        return part("id").equals("local") ? new SpecKey(Kind.SERVER, "local") : existing(Kind.SERVER);
    }

    SpecDocument document(Kind kind) {
        try {
            return services.engine().get(new SpecKey(kind, part("id")));
        } catch (InvalidInputException missing) {
            throw new Refusal(404, missing.problem(), missing.cure());
        }
    }

    @Nullable
    String header(String name) {
        return request.getHeader(name);
    }

    @Nullable
    String parameter(String name) {
        return query.get(name);
    }

    /** False if absent, and true if given without a value. */
    boolean flag(String name) {
        String value = query.getOrDefault(name, "false").toLowerCase(Locale.ROOT);
        if (!value.matches("|true|1|false|0")) {
            throw new InvalidInputException(
                    "The parameter " + name + " is " + UserInput.quote(value) + ".", "Write true or false.");
        }
        return value.matches("|true|1");
    }

    int number(String name, int fallback, int most) {
        return (int) number(name, (long) fallback, (long) most);
    }

    long number(String name, long fallback, long most) {
        String value = query.get(name);
        if (value != null && (!value.matches("[1-9][0-9]{0,17}") || Long.parseLong(value) > most)) {
            throw new InvalidInputException(
                    "The parameter " + name + " is " + UserInput.quote(value) + ".",
                    "Write a number from 1 to " + most + ".");
        }
        return value == null ? fallback : Long.parseLong(value);
    }

    /** The body in any Unicode encoding, whatever its label says. */
    String text() throws IOException {
        return TextFiles.read(limited(Guard.MAX_BODY_BYTES), "body");
    }

    <T extends Record> T json(Class<T> type) throws IOException {
        return ApiJson.read(text(), type);
    }

    InputStream upload() throws IOException {
        return limited(services.settings().maxUploadBytes());
    }

    /** Says in the audit log what was done. */
    void audit(String detail) {
        AuditLog.describe(request, detail);
    }

    /** The guard has checked a length that was stated, but a body need not state one. */
    private InputStream limited(long most) throws IOException {
        return new ProxyInputStream(request.getInputStream()) {
            private long total;

            @Override
            protected void afterRead(int bytes) {
                total += Math.max(0, bytes);
                if (total > most) {
                    throw Guard.tooLarge(most);
                }
            }
        };
    }
}
