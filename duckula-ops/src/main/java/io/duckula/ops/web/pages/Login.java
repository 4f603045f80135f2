package io.duckula.ops.web.pages;

import io.duckula.ops.web.services.Visitor;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Objects;
import org.apache.tapestry5.commons.Messages;
import org.apache.tapestry5.ioc.annotations.Inject;
import org.jspecify.annotations.Nullable;

/** The login form. The guard takes its POST, and sends a refusal back here as the parameter {@code error}. */
@SuppressWarnings("NullAway.Init") // Tapestry sets the fields.
public class Login {
    @Inject
    private HttpServletRequest request;

    @Inject
    private Messages messages;

    @Inject
    private Visitor visitor;

    @Nullable
    String onActivate() {
        return visitor.isKnown() ? "Index" : null;
    }

    public String getAction() {
        return request.getContextPath() + "/login";
    }

    public String getNext() {
        return Objects.toString(request.getParameter("next"), "");
    }

    public @Nullable String getError() {
        String error = request.getParameter("error");
        return error == null ? null : messages.get(error.equals("throttled") ? "throttled" : "wrong");
    }
}
