package io.duckula.ops.web.pages;

import io.duckula.common.job.JobState;
import io.duckula.ops.monitor.JobSummary;
import io.duckula.ops.monitor.Trouble;
import io.duckula.ops.web.base.ConsolePart;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.apache.tapestry5.EventContext;
import org.apache.tapestry5.annotations.Property;
import org.jspecify.annotations.Nullable;

/** The overview, served from memory. Tapestry also sends every address here that it does not know. */
@SuppressWarnings("NullAway.Init") // Tapestry sets the fields.
public class Index extends ConsolePart {
    private static final int PAGE_SIZE = 50;

    @Property(write = false)
    boolean loaded;

    @Property(write = false)
    List<JobSummary> all;

    @Property(write = false)
    List<JobSummary> shown;

    private int found;
    private int pageNumber;
    private int pageCount;

    @Property
    JobSummary job;

    @Property
    Trouble trouble;

    void onActivate(EventContext context) {
        requireEmpty(context);
    }

    void setupRender() {
        loaded = services().board().isLoaded();
        all = services().board().jobs();
        String query = getQuery();
        List<JobSummary> matching = query.isEmpty()
                ? all
                : all.stream().filter(each -> each.matches(query)).toList();
        found = matching.size();
        pageCount = Math.max(1, (matching.size() + PAGE_SIZE - 1) / PAGE_SIZE);
        String asked = input("page");
        pageNumber = asked.matches("[1-9][0-9]{0,5}") ? Math.min(Integer.parseInt(asked), pageCount) : 1;
        shown = matching.subList((pageNumber - 1) * PAGE_SIZE, Math.min(matching.size(), pageNumber * PAGE_SIZE));
    }

    public String getQuery() {
        return input("q").strip();
    }

    public long getRunning() {
        return all.stream()
                .filter(each -> each.status().state() == JobState.RUNNING)
                .count();
    }

    public long getTroubled() {
        return all.stream().filter(each -> each.worst() != null).count();
    }

    public String getTroubledTone() {
        return getTroubled() > 0 ? "bad" : "plain";
    }

    public long getTotalRate() {
        return Math.round(all.stream()
                .mapToDouble(each -> Objects.requireNonNullElse(each.rate(), 0.0))
                .sum());
    }

    public String getTroubleTone() {
        return trouble == Trouble.FAILURE ? "bad" : "warn";
    }

    public boolean isPaged() {
        return pageCount > 1;
    }

    public String getCount() {
        return messages().format("count", found, pageNumber, pageCount);
    }

    /** The address of the page before or after this one; null if there is none. */
    public @Nullable String neighbour(int step) {
        int page = pageNumber + step;
        return page < 1 || page > pageCount
                ? null
                : "?q=" + URLEncoder.encode(getQuery(), StandardCharsets.UTF_8) + "&page=" + page;
    }
}
