package io.duckula.ops.web.services;

import io.duckula.plugin.DuckulaException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Messages for the next page that the caller sees, which is how the outcome of a POST survives its redirect. */
public final class Flash {
    private static final String ATTRIBUTE = Flash.class.getName();
    private static final int MOST_KEPT = 20;

    private final HttpServletRequest request;

    /**
     * One message.
     *
     * @param tone a class of the stylesheet
     * @param cure may be empty
     */
    public record Notice(String tone, String text, String cure) implements Serializable {}

    /** {@code request} is Tapestry's stand-in for that of the current thread. */
    public Flash(HttpServletRequest request) {
        this.request = request;
    }

    public void success(String text) {
        add(new Notice("ok", text, ""));
    }

    public void warning(String problem, String cure) {
        add(new Notice("warn", problem, cure));
    }

    public void error(String problem, String cure) {
        add(new Notice("bad", problem, cure));
    }

    public void error(DuckulaException failure) {
        error(failure.problem(), failure.cure());
    }

    /** Makes a change, and shows the text that it returns, or else its problem and cure. */
    public void attempt(Supplier<String> change) {
        try {
            success(change.get());
        } catch (DuckulaException failure) {
            error(failure);
        }
    }

    /** The waiting messages, which are then forgotten. */
    public List<Notice> take() {
        HttpSession session = request.getSession(false);
        if (session == null || !(session.getAttribute(ATTRIBUTE) instanceof Notice[] notices)) {
            return List.of();
        }
        session.removeAttribute(ATTRIBUTE);
        return List.of(notices);
    }

    private void add(Notice notice) {
        Notice[] notices = Stream.concat(take().stream().limit(MOST_KEPT - 1), Stream.of(notice))
                .toArray(Notice[]::new);
        request.getSession().setAttribute(ATTRIBUTE, notices);
    }
}
