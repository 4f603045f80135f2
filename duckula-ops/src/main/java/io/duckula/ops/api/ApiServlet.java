package io.duckula.ops.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.duckula.common.text.UserInput;
import io.duckula.engine.RefusedException;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.auth.AuditLog;
import io.duckula.ops.console.guard.Paths;
import io.duckula.ops.console.guard.Refusal;
import io.duckula.plugin.DuckulaException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** Finds a request's route, and turns what its handler returns or throws into the answer. The guard has let it in. */
public final class ApiServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            serve(request, response);
        } catch (DuckulaException failure) {
            List<Remark> errors = failure instanceof RefusedException refused ? Remark.of(refused.errors()) : null;
            Problem problem = new Problem(failure.code().toString(), failure.problem(), failure.cure(), errors);
            fail(Refusal.of(failure).status(), problem, request, response);
        } catch (Refusal refusal) {
            fail(refusal.status(), new Problem(null, refusal.problem(), refusal.cure(), null), request, response);
        }
    }

    private static void serve(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String path = Paths.of(request).replaceFirst("/$", "");
        ApiRoute route = find(request.getMethod().equals("HEAD") ? "GET" : request.getMethod(), path, response);
        if (route.path().startsWith(ApiRoute.V1)) {
            ConsoleServices.of(request.getServletContext()).requireZooKeeper();
        }
        response.setStatus(route.status());
        Object answer = route.handler().serve(Call.of(route, requireNonNull(route.match(path)), request, response));
        if (answer instanceof String text) {
            if (response.getContentType() == null) {
                response.setContentType("text/plain;charset=UTF-8");
            }
            response.getOutputStream().write(text.getBytes(UTF_8));
        } else if (answer != null) {
            sendJson(answer, response);
        }
    }

    private static ApiRoute find(String method, String path, HttpServletResponse response) {
        List<ApiRoute> atPath =
                Routes.all().stream().filter(route -> route.match(path) != null).toList();
        if (atPath.isEmpty()) {
            throw new Refusal(404, "There is no such route.", ApiRoute.V1 + "/openapi.json lists them all.");
        }
        return atPath.stream()
                .filter(route -> route.method().equals(method))
                .findFirst()
                .orElseThrow(() -> {
                    String allowed = atPath.stream().map(ApiRoute::method).collect(Collectors.joining(", "));
                    response.setHeader("Allow", allowed);
                    return new Refusal(
                            405, "This route does not take " + UserInput.quote(method) + ".", "Use " + allowed + ".");
                });
    }

    private static void fail(int status, Problem problem, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        AuditLog.describe(request, problem.problem());
        response.resetBuffer();
        response.setStatus(status);
        sendJson(problem, response);
    }

    private static void sendJson(Object answer, HttpServletResponse response) throws IOException {
        byte[] json = ApiJson.MAPPER.writeValueAsBytes(answer);
        response.setContentType("application/json");
        response.getOutputStream().write(json);
        response.getOutputStream().write('\n');
    }
}
