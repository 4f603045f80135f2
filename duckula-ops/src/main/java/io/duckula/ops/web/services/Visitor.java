package io.duckula.ops.web.services;

import io.duckula.ops.console.auth.Caller;
import jakarta.servlet.http.HttpServletRequest;

/** Who is looking at the current page. It decides what is shown; what is allowed is the guard's to decide. */
public final class Visitor {
    private final HttpServletRequest request;

    /** {@code request} is Tapestry's stand-in for that of the current thread. */
    public Visitor(HttpServletRequest request) {
        this.request = request;
    }

    public boolean isKnown() {
        return Caller.find(request) != null;
    }

    public boolean isOperator() {
        return isKnown() && Caller.of(request).isOperator();
    }

    public String getName() {
        return Caller.of(request).name();
    }

    public String csrfToken() {
        return Caller.of(request).csrfToken();
    }
}
