package io.duckula.ops.web.components;

import io.duckula.ops.web.base.ConsolePart;
import io.duckula.ops.web.editing.FlashMessages;
import io.duckula.ops.web.editing.Notice;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.tapestry5.BindingConstants;
import org.apache.tapestry5.Block;
import org.apache.tapestry5.annotations.Parameter;
import org.apache.tapestry5.annotations.Property;
import org.apache.tapestry5.ioc.annotations.Inject;
import org.apache.tapestry5.services.PageRenderLinkSource;
import org.jspecify.annotations.Nullable;

/**
 * The frame of every page: menu, heading, flash messages and the banner for an outage. An element of the body that has
 * an {@code id} and the attribute {@code data-live} updates by itself.
 */
@SuppressWarnings({"NullAway.Init", "UnusedVariable"}) // Tapestry sets the fields, and the template reads them.
public class Layout extends ConsolePart {
    @Parameter(required = true, defaultPrefix = BindingConstants.LITERAL)
    @Property(write = false)
    private String title;

    /** A sentence under the title. */
    @Parameter(defaultPrefix = BindingConstants.LITERAL)
    @Property(write = false)
    private @Nullable String lead;

    /** Buttons beside the title. */
    @Parameter(defaultPrefix = BindingConstants.LITERAL)
    @Property(write = false)
    private @Nullable Block actions;

    @Inject
    private PageRenderLinkSource pageLinks;

    @Inject
    private Locale locale;

    public String getRoot() {
        return request().getContextPath();
    }

    public String getLanguage() {
        return locale.toLanguageTag();
    }

    public String getOtherLanguage() {
        return locale.getLanguage().equals("zh") ? "en" : "zh-CN";
    }

    /** This page in the other language. */
    public String getTranslation() {
        if (!request().getMethod().equals("GET")) {
            String page =
                    pageLinks.createPageRenderLink(resources().getPageName()).getBasePath();
            return page + "?lang=" + getOtherLanguage();
        }
        return Stream.concat(
                        Stream.of(Objects.toString(request().getQueryString(), "")
                                        .split("&"))
                                .filter(parameter -> !parameter.isEmpty() && !parameter.startsWith("lang=")),
                        Stream.of("lang=" + getOtherLanguage()))
                .collect(Collectors.joining("&", "?", ""));
    }

    public String getFrameClass() {
        return isLoggedIn() ? "frame" : "frame bare";
    }

    public boolean isZooKeeperDown() {
        return !services().session().isConnected();
    }

    /** A refresh in the background shows no messages, so it must not use them up. */
    public List<Notice> getNotices() {
        return request().getHeader("X-Refresh") == null ? FlashMessages.take(request()) : List.of();
    }
}
