package io.duckula.ops.console.server;

import io.duckula.ops.console.guard.Refusal;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Takes the place of the container's default servlet, so that no file is served. */
final class NotFoundServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        new Refusal(404, "There is no such page.", "Check the address.").send(request, response);
    }
}
