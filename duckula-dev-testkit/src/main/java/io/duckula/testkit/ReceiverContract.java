package io.duckula.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.duckula.plugin.Fence;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * What every receiver must do. Extend this class in a JUnit test, and point it at a real target.
 *
 * <p>Each test has a table of its own, with the key {@code id INT} and the nullable columns {@code name} and {@code note},
 * both {@code VARCHAR(100)}. The tests treat the receiver as a job does: they split updates that move a row, send again
 * after a retriable failure, and fail on any other failure and on a change that gets no report.
 */
public abstract class ReceiverContract {
    private static final int ROWS = 400;

    /** For subclasses. */
    protected ReceiverContract() {}

    /** The plugin under test. */
    protected abstract ReceiverPlugin plugin();

    /** The middleware's options. Short timeouts speed up the test of an outage. */
    protected abstract Options options();

    /** Creates what the target needs for this table, and returns the rule that leads there. */
    protected abstract Rule prepare(Table table) throws Exception;

    /**
     * What the target holds for a table: each row's values by column name, without those that are NULL, in any order. A
     * receiver of messages returns {@link #fold}.
     */
    protected abstract Collection<Map<String, String>> stored(Table table) throws Exception;

    /** Ends the target abruptly. What it has acknowledged must survive. */
    protected abstract void killTarget() throws Exception;

    /** Brings the target back, and returns once it answers. */
    protected abstract void restartTarget() throws Exception;

    /** Whether the receiver uses the {@link Fence}, so that a former owner's writes are refused. */
    protected boolean fences() {
        return false;
    }

    /** The rows that a reader ends up with from these message bodies, which must be in order for each row. */
    protected static Collection<Map<String, String>> fold(List<String> messages) {
        return History.fold(messages);
    }

    @Test
    void acceptsItsOwnOptionsAndRule() throws Exception {
        Table table = newHistory().table();
        List<Finding> findings = new ArrayList<>(plugin().validate(options()));
        findings.addAll(plugin().validateRule(table.rule()));
        findings.addAll(plugin().check(options(), List.of(table)));
        findings.removeIf(finding -> !finding.isError());
        assertEquals(List.of(), findings);
    }

    @Test
    void locatesATableAlikeBeforeAndAfterItsFirstRow() throws Exception {
        History history = newHistory();
        List<String> before = locate(history.table());
        history.put(1, "one", "a");
        deliverAndCompare(history);

        assertEquals(1, before.size());
        assertEquals(before, locate(history.table()));
    }

    private List<String> locate(Table table) {
        return plugin().locate(options(), List.of(table), unused -> null).stream()
                .map(location -> location == null ? "" : location.area() + location.key())
                .toList();
    }

    @Test
    void reportsEveryChangeAndEndsOnTheLastOfEachRow() throws Exception {
        History history = newHistory();
        history.addRandom(ROWS);
        deliverAndCompare(history);
    }

    @Test
    void leavesNothingUnderAnOldKey() throws Exception {
        History history = newHistory();
        history.put(1, "one", "a");
        history.put(2, "two", "b");
        deliverAndCompare(history);

        history.move(1, 3);
        history.move(2, 1);
        history.move(3, 2);
        deliverAndCompare(history);
    }

    @Test
    void tellsNullFromEmptyAndForgetsTheValueBefore() throws Exception {
        History history = newHistory();
        history.put(1, "one", "a");
        history.put(2, "it's \"two\" \\ ?;\n😀", "b");
        deliverAndCompare(history);

        history.put(1, "", null);
        deliverAndCompare(history);
    }

    @Test
    void endsRightWhenAKilledJobReplays() throws Exception {
        History history = newHistory();
        history.addRandom(ROWS);
        List<Change> changes = history.takeChanges();
        try (Host killed = new Host(plugin(), options())) {
            killed.deliver(changes.subList(0, ROWS / 2));
            killed.sendWithoutWaiting(changes.subList(ROWS / 2, ROWS * 3 / 4));
        }
        try (Host successor = new Host(plugin(), options())) {
            successor.deliver(changes.subList(ROWS / 4, ROWS));
        }
        assertStored(history);
    }

    @Test
    void refusesAFormerOwnerEvenOnANewConnection() throws Exception {
        assumeTrue(fences(), "The receiver does not fence.");
        History history = newHistory();
        TestContext first = new TestContext().nextOwner();
        try (Host frozen = new Host(plugin(), options(), first)) {
            history.put(1, "one", "delivered");
            frozen.deliver(history.takeChanges());
            history.put(1, "one", "held up");
            List<Change> late = history.takeChanges();
            history.put(1, "one", "latest");
            try (Host successor = new Host(plugin(), options(), first.nextOwner())) {
                successor.deliver(late);
                successor.deliver(history.takeChanges());

                for (int attempt = 0; attempt < 3; attempt++) {
                    assertEquals(
                            List.of(true),
                            frozen.attempt(late).stream()
                                    .map(RetriableException.class::isInstance)
                                    .toList());
                }
            }
        }
        assertStored(history);
    }

    @Test
    void losesNothingToAnOutageInMidBatch() throws Exception {
        History history = newHistory();
        history.addRandom(ROWS);
        try (Host host = new Host(plugin(), options())) {
            host.deliver(history.takeChanges());
            for (int id = 0; id < ROWS; id++) {
                history.put(id, "during", "outage " + id);
            }
            Outage outage = new Outage(this);
            host.deliver(history.takeChanges(), outage::begin);
            outage.awaitEnd();
        }
        assertStored(history);
    }

    private History newHistory() throws Exception {
        Table table = History.newTable();
        return new History(table.toBuilder().rule(prepare(table)).build());
    }

    private void deliverAndCompare(History history) throws Exception {
        try (Host host = new Host(plugin(), options())) {
            host.deliver(history.takeChanges());
        }
        assertStored(history);
    }

    private void assertStored(History history) throws Exception {
        assertFalse(history.rows().isEmpty());
        assertEquals(byId(history.rows()), byId(stored(history.table())));
    }

    private static List<Map<String, String>> byId(Collection<Map<String, String>> rows) {
        return rows.stream()
                .sorted(Comparator.comparing(row -> row.getOrDefault("id", "")))
                .toList();
    }
}
