package io.duckula.ops.console.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.text.TextFiles;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.auth.Caller;
import io.duckula.ops.console.auth.RandomTokens;
import io.duckula.plugin.DuckulaException;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one filter in front of everything. It denies by default, so a new page or route needs no code to be protected:
 *
 * <ul>
 *   <li>An anonymous caller gets the login page, static assets and the bare health routes.
 *   <li>Any method but GET and HEAD needs the role operator, and with a login also the CSRF token. The exceptions are
 *       served here: logging in, logging out and changing one's own password.
 *   <li>Each of those requests gets an entry in the audit log.
 *   <li>Users, tokens and the audit log can be read by operators only.
 * </ul>
 */
public final class Guard implements Filter {
    /** The size of the largest request that is not an upload. */
    public static final int MAX_BODY_BYTES = TextFiles.MAX_BYTES;

    private static final Logger LOG = LoggerFactory.getLogger(Guard.class);
    private static final int MAX_LOGIN_BYTES = 8192;
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

    /** Tapestry starts each page with an inline script. */
    private static final String CONTENT_POLICY = "default-src 'self'; script-src 'self' 'unsafe-inline'; "
            + "style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
            + "form-action 'self'; frame-ancestors 'none'";

    private final ConsoleServices services;
    private final Logins logins;
    private final long maxUploadBytes;

    public Guard(ConsoleServices services) {
        this.services = services;
        this.logins = new Logins(services);
        this.maxUploadBytes = services.settings().maxUploadBytes();
    }

    @Override
    public void doFilter(ServletRequest in, ServletResponse out, FilterChain chain) throws IOException {
        HttpServletRequest request = (HttpServletRequest) in;
        HttpServletResponse response = (HttpServletResponse) out;
        request.setCharacterEncoding(UTF_8.name());
        addHeaders(request, response);
        try {
            admit(request, response, chain);
        } catch (Refusal refusal) {
            refusal.send(request, response);
        } catch (DuckulaException failure) {
            Refusal.of(failure).send(request, response);
        } catch (RuntimeException | ServletException | LinkageError failure) {
            // A container's own error page would show the stack trace.
            LOG.error("{} {} failed: {}", request.getMethod(), request.getRequestURI(), failure.toString(), failure);
            new Refusal(500, "The console has failed unexpectedly.", "Its log has the cause; please report it.")
                    .send(request, response);
        }
    }

    private static void addHeaders(HttpServletRequest request, HttpServletResponse response) {
        response.setHeader("Content-Security-Policy", CONTENT_POLICY);
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader("X-Frame-Options", "DENY");
        response.setHeader("Referrer-Policy", "same-origin");
        if (!Paths.isAsset(request)) {
            response.setHeader("Cache-Control", "no-store");
        }
    }

    private void admit(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        boolean read = Paths.isRead(request);
        if (read && (Paths.isAsset(request) || Paths.isHealth(request))) {
            chain.doFilter(request, response);
            return;
        }
        if (isPost(request, Paths.LOGIN)) {
            refuseOtherSites(request);
            checkSize(request, MAX_LOGIN_BYTES);
            logins.logIn(request, response);
            return;
        }
        Caller caller = identify(request);
        if (caller != null) {
            caller.attachTo(request);
        }
        if (isPost(request, Paths.LOGOUT)) {
            refuseOtherSites(request);
            logins.logOut(request, response);
        } else if (read && caller != null && !caller.isOperator() && Paths.isAboutAccounts(request)) {
            throw forOperatorsOnly();
        } else if (read && (caller != null || Paths.is(request, Paths.LOGIN))) {
            chain.doFilter(request, response);
        } else if (caller != null) {
            change(caller, request, response, chain);
        } else if (Paths.wantsJson(request)) {
            throw new Refusal(401, "You are not logged in.", "Log in, or send 'Authorization: Bearer TOKEN'.");
        } else {
            logins.demand(request, response);
        }
    }

    /** Other schemes than Bearer are left alone, since a proxy in front may ask for one. */
    private @Nullable Caller identify(HttpServletRequest request) {
        Matcher bearer = BEARER.matcher(Objects.toString(request.getHeader("Authorization"), ""));
        if (!bearer.matches() || !Paths.isForPrograms(request)) {
            return logins.caller(request);
        }
        services.requireZooKeeper();
        Caller caller = services.tokens().authenticate(bearer.group(1));
        if (caller == null) {
            throw new Refusal(401, "The API token is unknown, revoked or expired.", "Ask an operator for a new one.");
        }
        return caller;
    }

    private void change(Caller caller, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        services.requireZooKeeper();
        int status = 500;
        try {
            boolean ownPassword = isPost(request, Paths.PASSWORD);
            if (!ownPassword && !caller.isOperator()) {
                throw new Refusal(
                        403, "Only an operator can change this.", "Ask an operator to do it, or to give you the role.");
            }
            checkSize(request, !ownPassword && isUpload(request) ? maxUploadBytes : MAX_BODY_BYTES);
            if (caller.token() == null && !RandomTokens.same(caller.csrfToken(), csrfToken(request))) {
                throw new Refusal(
                        403, "The request lacks the CSRF token of this login.", "Reload the page and try again.");
            }
            if (ownPassword) {
                logins.changePassword(request, response);
            } else {
                chain.doFilter(request, response);
            }
            status = response.getStatus();
        } catch (Refusal refusal) {
            status = refusal.status();
            AuditLog.describe(request, refusal.problem());
            throw refusal;
        } finally {
            services.audit().record(request, request.getMethod() + " " + Paths.of(request), status);
        }
    }

    /** The container parses multipart forms too, since the servlet behind the pages accepts uploads. */
    private static @Nullable String csrfToken(HttpServletRequest request) {
        String header = request.getHeader(Caller.CSRF_HEADER);
        return header != null || Paths.isForPrograms(request) ? header : Logins.field(request, Caller.CSRF_FIELD);
    }

    /** Only a browser says where a request comes from, and only a browser can be tricked into sending one. */
    private static void refuseOtherSites(HttpServletRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        if (site != null && !site.equals("same-origin") && !site.equals("none")) {
            throw new Refusal(403, "The request comes from another site.", "Use the console's own page.");
        }
    }

    /** A route counts what it reads itself. For a form the container does the reading, so its length must be known. */
    private static void checkSize(HttpServletRequest request, long most) {
        if (request.getContentLengthLong() > most) {
            throw tooLarge(most);
        }
        if (request.getHeader("Transfer-Encoding") != null && !Paths.isForPrograms(request)) {
            throw new Refusal(411, "The request does not state its length.", "Send it with Content-Length.");
        }
    }

    static Refusal forOperatorsOnly() {
        return new Refusal(403, "Only an operator can see this.", "Ask an operator to look, or to give you the role.");
    }

    /** The answer to a request of more than so many bytes. */
    public static Refusal tooLarge(long most) {
        return new Refusal(
                413,
                "The request is larger than " + most + " bytes.",
                "Send less at once. For uploads, duckula.console.upload.megabytes sets the limit.");
    }

    private static boolean isUpload(HttpServletRequest request) {
        String type = Objects.toString(request.getContentType(), "").toLowerCase(Locale.ROOT);
        return Paths.isForPrograms(request)
                ? Paths.of(request).endsWith(Paths.UPLOAD)
                : type.startsWith("multipart/form-data");
    }

    private static boolean isPost(HttpServletRequest request, String path) {
        return request.getMethod().equals("POST") && Paths.is(request, path);
    }
}
