package io.duckula.ops.web.services;

import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import org.apache.tapestry5.http.services.HttpServletRequestFilter;
import org.apache.tapestry5.http.services.HttpServletRequestHandler;

/**
 * Picks English or Chinese: by the parameter {@code lang}, which a cookie then remembers, or else as the browser asks.
 * So a link can be shared between readers of both.
 */
final class Languages implements HttpServletRequestFilter {
    private static final String COOKIE = "duckula-language";
    private static final Duration REMEMBERED = Duration.ofDays(365);

    @Override
    public boolean service(HttpServletRequest request, HttpServletResponse response, HttpServletRequestHandler next)
            throws IOException {
        String chosen = request.getMethod().equals("GET") ? request.getParameter("lang") : null;
        Locale locale = supported(chosen != null ? chosen : usual(request));
        if (chosen != null) {
            Cookie cookie = new Cookie(COOKIE, locale.toLanguageTag());
            cookie.setPath(request.getContextPath().isEmpty() ? "/" : request.getContextPath());
            cookie.setMaxAge((int) REMEMBERED.toSeconds());
            cookie.setHttpOnly(true);
            cookie.setSecure(request.isSecure());
            response.addCookie(cookie);
        }
        return next.service(
                new HttpServletRequestWrapper(request) {
                    @Override
                    public Locale getLocale() {
                        return locale;
                    }
                },
                response);
    }

    private static String usual(HttpServletRequest request) {
        Cookie[] cookies = request.getCookies();
        for (Cookie cookie : cookies == null ? new Cookie[0] : cookies) {
            if (cookie.getName().equals(COOKIE)) {
                return cookie.getValue();
            }
        }
        return request.getHeader("Accept-Language") == null
                ? "en"
                : request.getLocale().getLanguage();
    }

    private static Locale supported(String language) {
        return language.startsWith("zh") ? Locale.SIMPLIFIED_CHINESE : Locale.ENGLISH;
    }
}
