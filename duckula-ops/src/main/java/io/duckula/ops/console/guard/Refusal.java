package io.duckula.ops.console.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.common.JobCodes;
import io.duckula.plugin.Code;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.RetriableException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** A request that is answered with an error: as JSON under {@code /api}, and elsewhere as a bare page. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final String PAGE = """
            <!DOCTYPE html>
            <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
            <title>duckula</title></head>
            <body style="font: 16px/1.5 system-ui, sans-serif; max-width: 40em; margin: 15vh auto; padding: 0 1em">
            <h1 style="font-size: 1.4em">%s</h1><p>%s</p><p lang="zh-CN">%s</p><p><a href="%s/">duckula</a></p>
            </body></html>
            """;

    private final int status;
    private final Code code;
    private final String cure;

    public Refusal(int status, String problem, String cure) {
        this(status, Code.UNSPECIFIED, problem, cure);
    }

    private Refusal(int status, Code code, String problem, String cure) {
        super(problem, null, false, false);
        this.code = code;
        this.status = status;
        this.cure = cure;
    }

    /** The answer for an operation's failure. */
    public static Refusal of(DuckulaException failure) {
        int refused = failure.code().equals(JobCodes.BUSY) || failure.code().equals(JobCodes.EXISTS) ? 409 : 400;
        int status =
                failure instanceof InvalidInputException ? refused : failure instanceof RetriableException ? 503 : 500;
        return new Refusal(status, failure.code(), failure.problem(), failure.cure());
    }

    public int status() {
        return status;
    }

    public String problem() {
        return requireNonNull(getMessage());
    }

    public String cure() {
        return cure;
    }

    /** Writes the answer, unless another has begun. */
    public void send(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (response.isCommitted()) {
            return;
        }
        response.resetBuffer();
        response.setStatus(status);
        if (status == 401) {
            response.setHeader("WWW-Authenticate", "Bearer realm=\"duckula\"");
        }
        String body;
        if (Paths.wantsJson(request)) {
            response.setContentType("application/json");
            ObjectNode json = JsonNodeFactory.instance.objectNode();
            if (!code.equals(Code.UNSPECIFIED)) {
                json.put("code", code.toString());
            }
            body = json.put("problem", problem()).put("cure", cure) + "\n";
        } else {
            response.setContentType("text/html;charset=UTF-8");
            String home = html(request.getServletContext().getContextPath());
            body = PAGE.formatted(html(code.label(problem())), html(cure), inChinese(), home);
        }
        response.getOutputStream().write(body.getBytes(UTF_8));
    }

    /** These answers come before Tapestry and its message catalogues. */
    private String inChinese() {
        return switch (status) {
            case 401 -> "请先登录。";
            case 403 -> "请求被拒绝：此操作需要操作员角色，或者页面已过期，请刷新后重试。";
            case 411, 413 -> "请求过大，或未声明长度。";
            case 429 -> "密码错误次数过多，请稍后再试。";
            case 503 -> "ZooKeeper 无响应。请检查它是否在运行，控制台会自动重连。";
            default -> "无法处理此请求。";
        };
    }

    private static String html(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
    }
}
