package io.duckula.dump.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.duckula.common.job.LocalJob;
import io.duckula.common.pipeline.Merger;
import io.duckula.common.request.Request;
import io.duckula.common.source.catalog.TableName;
import io.duckula.dump.chunk.ScanLimits;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Table;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * One run: a source, a target, and one or two tasks, on one thread. The seed picks each next step.
 * A process that waits has the world take steps from within its call, so it can be frozen or killed at any of these places.
 */
final class World {
    private static final int MOST_STEPS = 200_000;
    private static final int DEEPEST = 6;

    final Database database;
    final Target target;
    final List<Task> tasks = new ArrayList<>();
    final ScanLimits limits;
    final long notedBytes;
    final PluginContext context = new LocalJob("simulation").context();
    Instant now = Instant.EPOCH;

    private final Random random;
    private final Omission omission;
    private final List<Owner> processes = new ArrayList<>();
    private final Map<Owner, Integer> frozenUntil = new HashMap<>();
    private final int faultsInHundred;
    private int eventsLeft;
    private int overtakingsLeft;
    private int steps;
    private int depth;
    private long number;

    World(long seed, Omission omission) {
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.omission = omission;
        boolean twoTasks = random.nextInt(3) == 0;
        database = new Database(random, !twoTasks);
        target = new Target(random.nextBoolean() ? Database.ID : Database.CODE);
        limits = new ScanLimits(0, 1 + random.nextInt(6), 0);
        notedBytes = random.nextInt(4) == 0 ? 400 : Merger.NOTED_BYTES;
        faultsInHundred = random.nextInt(3) * 15;
        eventsLeft = 2 + random.nextInt(random.nextBoolean() ? 12 : 40);
        overtakingsLeft = random.nextInt(8);
        tasks.add(new Task(
                "first", twoTasks ? List.of("child", "shard_0") : Database.TABLES, anyTenant(), database.log.size()));
        if (twoTasks) {
            tasks.add(new Task("second", List.of("shard_1"), anyTenant(), database.log.size()));
        }
        tasks.forEach(task ->
                task.requests().add(Request.automatic(Request.Action.LOAD, Request.FIRST_LOAD, "", List.of(), now)));
    }

    boolean omits(Omission rule) {
        return omission == rule;
    }

    long nextNumber() {
        return ++number;
    }

    Task writerOf(Table table) {
        return tasks.stream()
                .filter(task -> task.writes(TableName.of(table)))
                .findFirst()
                .orElseThrow();
    }

    /** Runs until all is at rest, and throws unless the target then equals the source. */
    void run() {
        while (!isAtRest()) {
            step();
        }
        Map<String, List<String>> expected = new TreeMap<>();
        database.showAll();
        database.visible()
                .values()
                .forEach(content -> content.rows().values().stream()
                        .filter(writerOf(content.table())::passes)
                        .forEach(row -> expected.put(target.placeOf(row), List.of(Database.texts(row)))));
        assertThat(target.entries).isEqualTo(expected);
    }

    private boolean isAtRest() {
        return eventsLeft == 0
                && processes.stream().allMatch(process -> process.hasEnded() || process.task.holder == process)
                && target.sessions.stream().allMatch(session -> session.onTheirWay.isEmpty())
                && tasks.stream()
                        .allMatch(task -> task.holder != null && task.holder.hasDeliveredAll() && hasNoRequest(task));
    }

    private static boolean hasNoRequest(Task task) {
        task.holder.causes.store();
        return task.requests().open().isEmpty();
    }

    /** Mostly few, and now and then as many as a long stall allows. */
    void takeSomeSteps() {
        for (int count = random.nextInt(random.nextInt(12) == 0 ? 60 : 4); count > 0 && depth < DEEPEST; count--) {
            step();
        }
    }

    /** Now and then, has rows change right after they were read, and gives the streams time to deliver that. */
    void overtakeRead() {
        if (overtakingsLeft > 0 && random.nextInt(4) == 0) {
            overtakingsLeft--;
            IntStream.rangeClosed(0, random.nextInt(4)).forEach(count -> database.writeRows());
            IntStream.range(0, random.nextInt(40)).forEach(count -> step());
        }
    }

    void step() {
        if (++steps > MOST_STEPS) {
            throw new AssertionError("The run does not come to rest");
        }
        processes.removeIf(Owner::hasEnded);
        Task task = anyOf(tasks);
        Owner process = processes.isEmpty() ? null : anyOf(processes);
        depth++;
        try {
            int choice = random.nextInt(20);
            if (choice < 2) {
                cause(task);
            } else if (choice < 3) {
                database.showOneMore();
            } else if (choice < 11) {
                deliver();
            } else if (task.holder == null && task.pausedBy == null) {
                processes.add(new Owner(this, task));
            } else if (process != null && frozenUntil.getOrDefault(process, 0) < steps) {
                stepOf(process, choice);
            }
        } finally {
            depth--;
        }
    }

    private void stepOf(Owner process, int choice) {
        if (choice < 17) {
            process.step();
        } else if (choice < 19 && depth < DEEPEST) {
            process.requests.runOnce();
        } else if (process.task.holder == process) {
            process.checkpoint();
        } else {
            process.end();
        }
    }

    /** The bytes of a process that is gone tend to be held up for long. */
    private void deliver() {
        List<Target.Session> sending = target.sessions.stream()
                .filter(session -> !session.onTheirWay.isEmpty())
                .toList();
        if (!sending.isEmpty()) {
            Target.Session session = anyOf(sending);
            boolean current = tasks.stream().anyMatch(task -> task.holder != null && task.holder.uses(session));
            if (current || random.nextInt(8) == 0) {
                session.onTheirWay.remove().run();
            }
        }
    }

    private void cause(Task task) {
        if (eventsLeft == 0) {
            return;
        }
        eventsLeft--;
        int choice = random.nextInt(100);
        if (choice < faultsInHundred) {
            strike(task);
        } else if (choice < 60) {
            database.writeRows();
        } else if (choice < 86) {
            database.alter();
        } else if (choice < 96) {
            editFilter(task);
        } else if (choice < 98) {
            target.entries.clear();
            tasks.forEach(each -> repairAll(each, "target-reset"));
        } else {
            askOrCancel(task);
        }
    }

    /** A frozen process loses its lock, and goes on later as if it had not. */
    private void strike(Task task) {
        Owner victim = task.holder;
        if (victim != null && random.nextBoolean()) {
            victim.end();
        } else if (victim != null) {
            frozenUntil.put(victim, steps + random.nextInt(150));
            takeLockFrom(task);
        }
    }

    /** Now and then, has a process lose its lock right after it was confirmed, and wake once its successor is at work. */
    void freezeWhileConnecting(Owner process) {
        if (eventsLeft > 0 && process.task.holder == process && random.nextInt(100) < faultsInHundred) {
            eventsLeft--;
            takeLockFrom(process.task);
            IntStream.range(0, random.nextInt(100)).forEach(count -> step());
        }
    }

    void takeLockFrom(Task task) {
        tasks.stream().filter(other -> other.pausedBy == task.holder).forEach(other -> other.pausedBy = null);
        task.holder = null;
    }

    private void editFilter(Task task) {
        Optional.ofNullable(task.holder).ifPresent(Owner::end);
        task.tenant = anyTenant();
        repairAll(task, "edited");
    }

    private void repairAll(Task task, String cause) {
        task.requests().add(Request.automatic(Request.Action.REPAIR, cause, "", List.of(), now));
    }

    private void askOrCancel(Task task) {
        Request.Action action =
                anyOf(List.of(Request.Action.RESYNC, Request.Action.VERIFY_AND_REPAIR, Request.Action.REWRITE));
        task.requests().open().stream()
                .filter(request -> !request.automatic())
                .findFirst()
                .ifPresentOrElse(
                        request -> task.requests().cancel(request.id(), now),
                        () -> task.requests()
                                .add(Request.asked(action, "asked", "", Request.Scope.of(List.of()), now)));
    }

    private String anyTenant() {
        return anyOf(List.of("", "0", "1"));
    }

    private <T> T anyOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
