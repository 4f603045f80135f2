package io.duckula.browser;

import static io.duckula.e2e.api.ConsoleRig.PATIENCE;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import io.duckula.e2e.api.ConsoleRig;
import io.duckula.ops.console.auth.Role;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/**
 * One Chromium for all browser tests of a JVM, started on first use. Ask for it in a test or a set-up method, which it
 * may skip.
 *
 * <pre>{@code
 * try (Tab tab = Chromium.operator(ConsoleRig.emptied(), Chromium.ENGLISH)) {
 *     tab.open("specs/task");
 * }
 * }</pre>
 */
public final class Chromium {
    public static final String ENGLISH = "en-US";
    public static final String CHINESE = "zh-CN";

    private static final Map<ConsoleRig, String> COOKIES = new WeakHashMap<>();
    private static Browser browser;

    private Chromium() {}

    /** A browser that is not logged in. */
    public static Tab visitor(URI console, String language) {
        return new Tab(context(language, null), console);
    }

    /** A browser in which an operator is logged in. All share one login, so a test must not end it. */
    public static Tab operator(ConsoleRig rig, String language) {
        String cookies = COOKIES.computeIfAbsent(rig, Chromium::logIn);
        return new Tab(context(language, cookies), rig.address());
    }

    private static String logIn(ConsoleRig rig) {
        try (Tab tab = visitor(rig.address(), ENGLISH)) {
            rig.services().users().create("otto", Role.OPERATOR, ConsoleRig.PASSWORD);
            return tab.logIn("otto", ConsoleRig.PASSWORD).page().context().storageState();
        }
    }

    private static BrowserContext context(String language, String cookies) {
        BrowserContext context = browser()
                .newContext(new Browser.NewContextOptions().setLocale(language).setStorageState(cookies));
        context.setDefaultTimeout((double) PATIENCE.toMillis());
        return context;
    }

    private static synchronized Browser browser() {
        if (browser == null) {
            Path chromium = program();
            Playwright playwright = Playwright.create(
                    new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
            browser = playwright
                    .chromium()
                    .launch(new BrowserType.LaunchOptions()
                            .setExecutablePath(chromium)
                            .setArgs(List.of(
                                    "--disable-gpu",
                                    "--disable-quic",
                                    "--no-first-run",
                                    "--no-proxy-server",
                                    "--disable-background-networking",
                                    "--disable-component-update",
                                    "--disable-sync",
                                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")));
            PlaywrightAssertions.setDefaultAssertionTimeout((double) PATIENCE.toMillis());
            Runtime.getRuntime().addShutdownHook(new Thread(playwright::close, "close Chromium"));
        }
        return browser;
    }

    private static Path program() {
        String reason = "There is no chromium on the PATH. Install it, as with `apt-get install chromium`.";
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(each -> Stream.of(Path.of(each, "chromium"), Path.of(each, "google-chrome")))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> Boolean.parseBoolean(System.getenv("CI"))
                        ? new IllegalStateException(reason)
                        : new TestAbortedException(reason));
    }
}
