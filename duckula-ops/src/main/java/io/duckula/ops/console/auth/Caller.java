package io.duckula.ops.console.auth;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.ServletRequest;
import org.jspecify.annotations.Nullable;

/**
 * Who sent a request.
 *
 * @param csrfToken what each form must carry in {@link #CSRF_FIELD}; empty for a caller with an API token
 * @param token the name of the API token that was shown, or null for a login
 */
public record Caller(
        String name, Role role, String csrfToken, @Nullable String token) {
    /** The form field that carries the CSRF token. */
    public static final String CSRF_FIELD = "_csrf";

    /** The header that scripts send it in instead. */
    public static final String CSRF_HEADER = "X-CSRF-Token";

    private static final String ATTRIBUTE = Caller.class.getName();

    /** The caller. Only the login page and the error pages can be reached without one. */
    public static Caller of(ServletRequest request) {
        return requireNonNull(find(request), "The request is anonymous");
    }

    /** The caller, or null if the request is anonymous. */
    public static @Nullable Caller find(ServletRequest request) {
        return (Caller) request.getAttribute(ATTRIBUTE);
    }

    public boolean isOperator() {
        return role.includes(Role.OPERATOR);
    }

    /** Makes this the caller of the request. */
    public void attachTo(ServletRequest request) {
        request.setAttribute(ATTRIBUTE, this);
    }

    /** Without the CSRF token. */
    @Override
    public String toString() {
        return token == null ? name : name + " (token " + token + ")";
    }
}
