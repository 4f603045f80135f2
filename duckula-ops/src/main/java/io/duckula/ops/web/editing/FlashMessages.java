package io.duckula.ops.web.editing;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.util.List;
import java.util.stream.Stream;

/** Notices for the next page that the caller sees, which is how the outcome of a POST survives its redirect. */
public final class FlashMessages {
    private static final String ATTRIBUTE = FlashMessages.class.getName();
    private static final int MOST_KEPT = 20;

    private FlashMessages() {}

    public static void add(HttpServletRequest request, Notice notice) {
        Notice[] notices = Stream.concat(take(request).stream().limit(MOST_KEPT - 1), Stream.of(notice))
                .toArray(Notice[]::new);
        request.getSession().setAttribute(ATTRIBUTE, notices);
    }

    /** The waiting notices, which are then forgotten. */
    public static List<Notice> take(HttpServletRequest request) {
        HttpSession session = request.getSession(false);
        if (session == null || !(session.getAttribute(ATTRIBUTE) instanceof Notice[] notices)) {
            return List.of();
        }
        session.removeAttribute(ATTRIBUTE);
        return List.of(notices);
    }
}
