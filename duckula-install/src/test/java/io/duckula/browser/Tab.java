package io.duckula.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One user's browser. It notes script errors, missing messages, server errors and requests to other hosts, and closing it
 * fails if there were any. Playwright is not thread-safe: keep to the test's thread, also when waiting.
 */
public final class Tab implements AutoCloseable {

    /** Names a folder for {@link #screenshot}. */
    private static final String SCREENSHOTS = "duckula.screenshots";

    private static final Pattern MISSING = Pattern.compile("\\[\\[missing key: [^\\]]*]]");
    private static final int WIDE = 1360;
    private static final int NARROW = 390;
    private static final int HEIGHT = 850;

    private final BrowserContext context;
    private final URI console;
    private final Page page;
    private final List<String> problems = new ArrayList<>();

    Tab(BrowserContext context, URI console) {
        this.context = context;
        this.console = console;
        this.page = context.newPage();
        page.setViewportSize(WIDE, HEIGHT);
        page.onPageError(error -> problems.add("Script error on " + page.url() + ": " + error));
        page.onConsoleMessage(message -> {
            // A refused request is judged by its status, below.
            if (message.type().equals("error") && !message.text().startsWith("Failed to load resource")) {
                problems.add("Error logged on " + page.url() + ": " + message.text());
            }
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(console.toString()) && request.url().startsWith("http")) {
                problems.add("Request outside the console: " + request.url());
            }
        });
        page.onResponse(response -> {
            boolean asset = List.of("script", "stylesheet", "image", "font")
                    .contains(response.request().resourceType());
            if (response.status() == 500 || (asset && response.status() >= 400)) {
                problems.add("Status " + response.status() + " for " + response.url());
            }
        });
    }

    public Page page() {
        return page;
    }

    /** Loads a page by its path within the console, such as {@code specs/task}. */
    public Tab open(String path) {
        page.navigate(console + path);
        return settled();
    }

    public Tab logIn(String user, String password) {
        open("login");
        page.fill("input[name=user]", user);
        page.fill("input[name=password]", password);
        page.press("input[name=password]", "Enter");
        page.waitForURL(url -> !url.contains("/login") || url.contains("error="));
        return settled();
    }

    /** Waits until the page's scripts have run and no form is on its way, and looks for missing messages. */
    public Tab settled() {
        page.waitForLoadState();
        page.waitForSelector("body[data-page-initialized=true]:not(:has(form[aria-busy=true]))");
        MISSING.matcher(page.content()).results().forEach(key -> problems.add(key.group() + " on " + page.url()));
        return this;
    }

    public Locator button(String name) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    public Locator link(String name) {
        return page.getByRole(
                AriaRole.LINK, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    /** The text of the page's main part, as the user sees it. */
    public String text() {
        return page.innerText("main");
    }

    /**
     * Notes it if the page is wider than a phone. With {@code -Dduckula.screenshots=FOLDER}, also saves how it looks
     * there, wide and narrow.
     */
    public Tab screenshot(String name) {
        save(name + "-wide");
        page.setViewportSize(NARROW, HEIGHT);
        if (((Number) page.evaluate("document.documentElement.scrollWidth")).intValue() > NARROW) {
            problems.add(page.url() + " scrolls sideways on a narrow screen");
        }
        save(name + "-narrow");
        page.setViewportSize(WIDE, HEIGHT);
        return this;
    }

    private void save(String name) {
        String folder = System.getProperty(SCREENSHOTS);
        if (folder != null) {
            page.screenshot(new Page.ScreenshotOptions()
                    .setPath(Path.of(folder, name + ".png"))
                    .setFullPage(true));
        }
    }

    @Override
    public void close() {
        context.close();
        assertThat(problems).as("problems in the browser").isEmpty();
    }
}
