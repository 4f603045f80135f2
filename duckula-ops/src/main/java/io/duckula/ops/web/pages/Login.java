package io.duckula.ops.web.pages;

import io.duckula.ops.web.base.ConsolePart;
import org.jspecify.annotations.Nullable;

/** The login form. The guard takes its POST, and sends a refusal back here as the parameter {@code error}. */
public class Login extends ConsolePart {

    @Nullable
    String onActivate() {
        return isLoggedIn() ? "Index" : null;
    }

    public String getAction() {
        return request().getContextPath() + "/login";
    }

    public String getNext() {
        return input("next");
    }

    public @Nullable String getError() {
        String error = request().getParameter("error");
        return error == null ? null : messages().get(error.equals("throttled") ? "throttled" : "wrong");
    }
}
