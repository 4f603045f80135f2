package io.duckula.ops.console.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.auth.Caller;
import io.duckula.ops.console.auth.RandomTokens;
import io.duckula.ops.console.auth.Role;
import io.duckula.ops.console.auth.User;
import io.duckula.plugin.InvalidInputException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.Serializable;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Begins, recognises and ends the logins of browsers. They are kept in the container's sessions. */
final class Logins {
    private static final String LOGIN = Login.class.getName();
    private static final int CSRF_LENGTH = 32;

    /** A page that refreshes itself would otherwise keep its login for ever. */
    private static final Duration LONGEST = Duration.ofDays(7);

    /** What follows the context path in a link to a page of this console, and cannot lead to another host. */
    private static final Pattern OWN_PAGE = Pattern.compile("/(?![/\\\\])[\\w/.~$%?&=+:,@-]{0,500}");

    private final ConsoleServices services;
    private final LoginThrottle throttle = new LoginThrottle(Clock.systemUTC());

    private record Login(String name, Role role, String stamp, String csrfToken, Instant began)
            implements Serializable {}

    Logins(ConsoleServices services) {
        this.services = services;
    }

    /**
     * Who is logged in, or null. While ZooKeeper is down the user cannot be looked up, and counts as unchanged: there
     * is then nothing to read or change, and the pages can say so.
     */
    @Nullable
    Caller caller(HttpServletRequest request) {
        HttpSession session = request.getSession(false);
        if (session == null || !(session.getAttribute(LOGIN) instanceof Login login)) {
            return null;
        }
        if (login.began().plus(LONGEST).isBefore(Instant.now())
                || (services.session().isConnected() && isRevoked(login))) {
            session.invalidate();
            return null;
        }
        return new Caller(login.name(), login.role(), login.csrfToken(), null);
    }

    private boolean isRevoked(Login login) {
        User user = services.users().find(login.name());
        return user == null || !user.stamp().equals(login.stamp());
    }

    /** Sends a browser to the login page, which will lead it back. */
    void demand(HttpServletRequest request, HttpServletResponse response) {
        String page = request.getRequestURI().substring(request.getContextPath().length())
                + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
        boolean worthReturning = Paths.isRead(request)
                && !page.equals("/")
                && OWN_PAGE.matcher(page).matches();
        redirect(
                response,
                302,
                Paths.link(request, Paths.LOGIN) + (worthReturning ? "?next=" + URLEncoder.encode(page, UTF_8) : ""));
    }

    /** Takes the fields {@code user}, {@code password} and, optionally, {@code next}. */
    void logIn(HttpServletRequest request, HttpServletResponse response) {
        services.requireZooKeeper();
        String name = field(request, "user");
        String next = field(request, "next");
        boolean returning = OWN_PAGE.matcher(next).matches();
        String again = Paths.link(request, Paths.LOGIN) + "?"
                + (returning ? "next=" + URLEncoder.encode(next, UTF_8) + "&" : "");
        // What was typed for a name that nobody has may well be a password.
        User known = services.users().find(name);
        String logged = known == null ? "(unknown)" : known.name();
        if (!throttle.begin(counted(name), request.getRemoteAddr())) {
            if (throttle.isWorthNoting(logged)) {
                services.audit()
                        .record(
                                logged,
                                request.getRemoteAddr(),
                                "login",
                                "too many attempts; further ones are refused unrecorded for a while",
                                429);
            }
            redirect(response, 303, again + "error=throttled");
            return;
        }
        User user = authenticate(request, name, field(request, "password"));
        if (user == null) {
            services.audit().record(logged, request.getRemoteAddr(), "login", "wrong name or password", 401);
            redirect(response, 303, again + "error=wrong");
            return;
        }
        begin(request, user);
        services.audit().record(user.name(), request.getRemoteAddr(), "login", "", 200);
        redirect(
                response,
                303,
                returning ? request.getServletContext().getContextPath() + next : Paths.link(request, "/"));
    }

    void logOut(HttpServletRequest request, HttpServletResponse response) {
        end(request);
        redirect(response, 303, Paths.link(request, Paths.LOGIN));
    }

    /** Takes the fields {@code current}, {@code password} and {@code repeat}. It ends the user's other logins. */
    void changePassword(HttpServletRequest request, HttpServletResponse response) {
        String outcome = changePassword(request, Caller.of(request).name());
        if (outcome.equals("changed")) {
            AuditLog.describe(request, "changed their own password");
        } else {
            AuditLog.fail(request, "did not change their own password: " + outcome);
        }
        redirect(response, 303, Paths.link(request, "/account") + "?password=" + outcome);
    }

    private String changePassword(HttpServletRequest request, String name) {
        String password = field(request, "password");
        if (!password.equals(field(request, "repeat"))) {
            return "differs";
        }
        if (!throttle.begin(counted(name), request.getRemoteAddr())) {
            return "throttled";
        }
        if (authenticate(request, name, field(request, "current")) == null) {
            return "wrong";
        }
        try {
            services.users().changeOwnPassword(name, password);
        } catch (InvalidInputException tooShort) {
            return "weak";
        }
        Optional.ofNullable(services.users().find(name)).ifPresent(user -> begin(request, user));
        return "changed";
    }

    /** Attempts are counted for a user's present password, so that a reset lets them in again. */
    private String counted(String name) {
        User user = services.users().find(name);
        return user == null ? name : user.name() + " " + user.stamp();
    }

    private @Nullable User authenticate(HttpServletRequest request, String name, String password) {
        User user = services.users().authenticate(name, password);
        if (user != null) {
            throttle.succeeded(counted(name), request.getRemoteAddr());
        }
        return user;
    }

    /** Always in a new session, so that an id that someone planted beforehand is worth nothing. */
    private static void begin(HttpServletRequest request, User user) {
        end(request);
        Login login =
                new Login(user.name(), user.role(), user.stamp(), RandomTokens.random(CSRF_LENGTH), Instant.now());
        request.getSession().setAttribute(LOGIN, login);
    }

    private static void end(HttpServletRequest request) {
        Optional.ofNullable(request.getSession(false)).ifPresent(HttpSession::invalidate);
    }

    /** A field of the request's form; empty if it has none of this name. */
    static String field(HttpServletRequest request, String name) {
        try {
            return Objects.toString(request.getParameter(name), "");
        } catch (RuntimeException unreadable) {
            // Each container has its own type for this, and its message may quote a password.
            throw new Refusal(400, "The form is malformed, or has too many fields.", "Reload the page and try again.");
        }
    }

    /** With a path only, which stays right behind a proxy. */
    private static void redirect(HttpServletResponse response, int status, String path) {
        response.setStatus(status);
        response.setHeader("Location", path);
    }
}
