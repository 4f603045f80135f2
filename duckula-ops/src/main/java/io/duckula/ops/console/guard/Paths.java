package io.duckula.ops.console.guard;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts requests by their path, as the container has decoded and normalised it, and as Tapestry will see it. */
public final class Paths {
    public static final String API = "/api";
    public static final String HEALTH = "/health";
    public static final String METRICS = "/metrics";

    /** The end of the path of a route that takes a file. */
    public static final String UPLOAD = "/archive";

    static final String LOGIN = "/login";
    static final String LOGOUT = "/logout";
    static final String PASSWORD = "/password";

    private static final Pattern LOCALE = Pattern.compile("(?i)^/(?:en|zh_CN)(?=/)");
    private static final Pattern ASSET = Pattern.compile("/(?:assets|modules|modules\\.gz)/.+");
    private static final Pattern ACCOUNTS =
            Pattern.compile(API + "/[^/]+/(?:users|tokens|audit)(?:/.*)?", Pattern.DOTALL);

    private Paths() {}

    /** The path within the application. */
    public static String of(HttpServletRequest request) {
        return request.getServletPath() + Objects.toString(request.getPathInfo(), "");
    }

    /** Whether the request is for programs, and so for no page. */
    public static boolean isForPrograms(HttpServletRequest request) {
        String path = of(request);
        return path.equals(API) || path.startsWith(API + "/") || path.equals(METRICS) || isHealth(request);
    }

    static boolean wantsJson(HttpServletRequest request) {
        return isForPrograms(request)
                || "XMLHttpRequest".equals(request.getHeader("X-Requested-With"))
                || Objects.toString(request.getHeader("Accept"), "").startsWith("application/json");
    }

    static boolean isHealth(HttpServletRequest request) {
        return of(request).equals(HEALTH) || of(request).equals(HEALTH + "/live");
    }

    /** Whether it is for the API's users, tokens or audit log. {@link PageGuardModule} knows their pages. */
    static boolean isAboutAccounts(HttpServletRequest request) {
        return ACCOUNTS.matcher(of(request)).matches();
    }

    static boolean isAsset(HttpServletRequest request) {
        return ASSET.matcher(of(request)).matches();
    }

    /** Whether the request is for this path, in any language. */
    static boolean is(HttpServletRequest request, String path) {
        return LOCALE.matcher(of(request)).replaceFirst("").equalsIgnoreCase(path);
    }

    /** A link to a path of the application, in the language that the request's path names. */
    static String link(HttpServletRequest request, String path) {
        Matcher locale = LOCALE.matcher(of(request));
        return request.getServletContext().getContextPath() + (locale.find() ? locale.group() : "") + path;
    }

    static boolean isRead(HttpServletRequest request) {
        return request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
    }
}
