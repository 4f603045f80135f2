package io.duckula.browser;

import static org.awaitility.Awaitility.await;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import io.duckula.common.Installation;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.e2e.Duckula;
import io.duckula.ops.SpecText;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.console.ConsoleSettings;
import io.duckula.ops.console.auth.FirstUser;
import io.duckula.ops.console.server.ConsoleServer;
import io.duckula.ops.schedule.Fleet;
import io.duckula.plugin.InvalidInputException;
import io.duckula.sandbox.testing.SharedServers;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/**
 * One console and one Chromium for all browser tests of a JVM, started on first use. MySQL and Elasticsearch are the
 * {@link SharedServers}.
 *
 * <pre>{@code
 * ConsoleRig rig = ConsoleRig.emptied();
 * try (Tab tab = rig.operator(ConsoleRig.ENGLISH)) {
 *     tab.open("specs/task");
 * }
 * }</pre>
 */
public final class ConsoleRig {

    public static final String ENGLISH = "en-US";
    public static final String CHINESE = "zh-CN";
    public static final String PASSWORD = "the first password";
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("duckula.patience", 120));

    private static final String ROOT = "/browser";
    private static ConsoleRig shared;

    private final Path folder;
    private final ZooKeeperSession session;
    private final ConsoleServer console;
    private final Playwright playwright;
    private final Browser browser;
    private String operatorsCookies;

    private ConsoleRig(Path chromium) throws IOException {
        folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "console");
        session = ZooKeeperSession.open(
                ZooKeeperSettings.of(SharedServers.zookeeper().address(), ROOT));
        Installation installation = new Installation(Duckula.HOME, folder.resolve("data"));
        console = ConsoleServer.start(
                session,
                installation,
                ConsoleSettings.resolve(Map.of(), installation).withPort(0).with("first.password", PASSWORD));
        playwright = Playwright.create(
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
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "close the console's rig"));
    }

    /** The rig, without any spec that an earlier test left. Call it in a test or a set-up method, which it may skip. */
    public static synchronized ConsoleRig emptied() {
        if (shared == null) {
            try {
                shared = new ConsoleRig(chromium());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        shared.empty();
        return shared;
    }

    private static Path chromium() {
        String reason = "There is no chromium on the PATH. Install it, as with `apt-get install chromium`.";
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(each -> Stream.of(Path.of(each, "chromium"), Path.of(each, "google-chrome")))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> Boolean.parseBoolean(System.getenv("CI"))
                        ? new IllegalStateException(reason)
                        : new TestAbortedException(reason));
    }

    /** Stops every job, and deletes every spec. */
    public void empty() {
        List<SpecKey> keys = services().specs().snapshot().documents().keySet().stream()
                .sorted(Comparator.reverseOrder())
                .toList();
        Fleet fleet = new Fleet(services().specs(), services().installation());
        keys.stream().filter(key -> key.kind().isJob()).forEach(fleet::stop);
        // Deleting is refused for as long as a job's process is there.
        keys.forEach(key -> await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .ignoreException(InvalidInputException.class)
                .untilAsserted(() -> services().delete().run(key)));
    }

    public URI address() {
        return console.address();
    }

    /** For setting the scene, and for seeing what a page did. */
    public ConsoleServices services() {
        return console.services();
    }

    public void apply(String yaml) {
        services().apply().run(List.of(new SpecText("test", yaml)), false);
    }

    /** The command line of the same installation. The caller closes it. */
    public Duckula commandLine() {
        return new Duckula(folder)
                .env("zk", SharedServers.zookeeper().address())
                .env("rootpath", ROOT);
    }

    /** A browser that is not logged in. */
    public Tab visitor(String language) {
        return new Tab(context(language, null), address());
    }

    /** A browser in which the first user is logged in. All share one login, so a test must not end it. */
    public Tab operator(String language) {
        if (operatorsCookies == null) {
            try (Tab tab = visitor(ENGLISH).logIn(FirstUser.NAME, PASSWORD)) {
                operatorsCookies = tab.page().context().storageState();
            }
        }
        return new Tab(context(language, operatorsCookies), address());
    }

    private BrowserContext context(String language, String cookies) {
        BrowserContext context = browser.newContext(
                new Browser.NewContextOptions().setLocale(language).setStorageState(cookies));
        context.setDefaultTimeout((double) PATIENCE.toMillis());
        return context;
    }

    private void close() {
        try (session;
                console) {
            playwright.close();
        }
    }
}
