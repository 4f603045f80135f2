package io.duckula.ops.console.auth;

import io.duckula.common.zk.StoredJson;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.DuckulaException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.zookeeper.CreateMode;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who changed what. ZooKeeper keeps the latest entries, and each also goes to this class's logger. */
public record AuditLog(ZooKeeperSession session, int kept) {
    private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);
    private static final StoredJson<Entry> FORM = new StoredJson<>(Entry.class, 1);
    private static final String DETAIL = AuditLog.class.getName();
    private static final String OMITTED = DETAIL + ".omitted";
    private static final String FAILED = DETAIL + ".failed";
    private static final Pattern NOT_ON_A_LINE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");
    private static final int KEPT = 10_000;
    private static final int TRIM_EVERY = 100;
    private static final int LONGEST_TEXT = 1000;

    /**
     * One change, or an attempt at one.
     *
     * @param user with the name of the API token, if one was used
     * @param address where the request came from
     * @param action such as {@code DELETE /api/v1/tasks/users}
     * @param detail what the page or the route added; may be empty
     * @param status the answer's HTTP status; from 400 up, the change was refused or failed
     */
    public record Entry(long timeMillis, String user, String address, String action, String detail, int status) {
        public Instant time() {
            return Instant.ofEpochMilli(timeMillis);
        }
    }

    /**
     * Some entries, newest first.
     *
     * @param older what to pass to {@link #read} for those that follow; null if these are the last
     */
    public record Page(List<Entry> entries, @Nullable String older) {}

    public AuditLog(ZooKeeperSession session) {
        this(session, KEPT);
    }

    /** Says what a request did, such as "deleted task/users", for the entry that every change gets. No secrets. */
    public static void describe(ServletRequest request, String detail) {
        request.setAttribute(DETAIL, detail);
        request.removeAttribute(OMITTED);
    }

    /** As {@link #describe}, for a change that was refused although its answer, a redirect, does not say so. */
    public static void fail(ServletRequest request, String detail) {
        describe(request, detail);
        request.setAttribute(FAILED, true);
    }

    /** Says that the request changes nothing and so needs no entry, unless it is described after this. */
    public static void omit(ServletRequest request) {
        request.setAttribute(OMITTED, true);
    }

    /** Adds the entry for a request, with what it was described as. */
    public void record(ServletRequest request, String action, int status) {
        if (request.getAttribute(OMITTED) == null) {
            record(
                    Caller.of(request).toString(),
                    request.getRemoteAddr(),
                    action,
                    Objects.toString(request.getAttribute(DETAIL), ""),
                    request.getAttribute(FAILED) == null ? status : HttpServletResponse.SC_BAD_REQUEST);
        }
    }

    /** Adds an entry. The change has been made by then, so a failure to store the entry is logged and not thrown. */
    public void record(String user, String address, String action, String detail, int status) {
        Entry entry =
                new Entry(System.currentTimeMillis(), line(user), line(address), line(action), line(detail), status);
        LOG.info("{} from {}: {} ({}) {}", entry.user(), entry.address(), entry.action(), status, entry.detail());
        try {
            String path = session.call(
                    "write the audit log",
                    () -> session.client()
                            .create()
                            .creatingParentsIfNeeded()
                            .withMode(CreateMode.PERSISTENT_SEQUENTIAL)
                            .forPath(path("entry-"), FORM.write(entry)));
            if (Long.parseLong(path.substring(path.lastIndexOf('-') + 1)) % TRIM_EVERY == 0) {
                trim();
            }
        } catch (DuckulaException e) {
            LOG.warn("{} The entry above may be in this log only.", e.problem());
        }
    }

    /** The latest entries, newest first. */
    public List<Entry> latest(int most) {
        return read(null, most).entries();
    }

    /** Entries from the newest on, or from where an earlier page ended. */
    public Page read(@Nullable String before, int most) {
        List<String> names = session.children(session.layout().audit()).stream()
                .filter(name -> before == null || name.compareTo(before) < 0)
                .sorted(Comparator.reverseOrder())
                .toList();
        List<Entry> entries = new ArrayList<>();
        for (String name : names.subList(0, Math.min(most, names.size()))) {
            byte[] bytes = session.read(path(name));
            if (bytes != null) {
                entries.add(FORM.read(bytes, "the audit log's " + name));
            }
        }
        return new Page(List.copyOf(entries), names.size() > most ? names.get(most - 1) : null);
    }

    private void trim() {
        List<String> names = session.children(session.layout().audit());
        for (String name : names.subList(0, Math.max(0, names.size() - kept))) {
            session.delete("trim the audit log", path(name), ZooKeeperSession.ANY_VERSION);
        }
    }

    private String path(String name) {
        return session.layout().audit() + "/" + name;
    }

    /** A caller's text must not be able to forge a line of the log. */
    private static String line(String text) {
        String cut = text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
        return NOT_ON_A_LINE.matcher(cut).replaceAll(" ");
    }
}
