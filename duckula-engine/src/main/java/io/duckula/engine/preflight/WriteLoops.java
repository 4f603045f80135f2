package io.duckula.engine.preflight;

import static java.util.Objects.requireNonNull;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.change.Location;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Follows a job's writes into databases, through every job that captures them in turn, and finds those that come back to the
 * table that they came from. Servers are known by what they say of themselves, so no other address hides one.
 */
final class WriteLoops {
    private final JobView job;
    private final StreamingJobs jobs;
    private final SourceConnections instances;
    private final Map<List<SpecKey>, Finding> findings = new LinkedHashMap<>();
    private final Set<List<Object>> followed = new HashSet<>();

    /** The rows of {@code origin} arrive at a location, after these jobs. */
    private record Write(Table origin, Location location, List<JobView> path) {
        TableName table() {
            return new TableName(location.database(), location.table());
        }
    }

    private WriteLoops(JobView job, StreamingJobs jobs, SourceConnections instances) {
        this.job = job;
        this.jobs = jobs;
        this.instances = instances;
    }

    /** One finding for each chain of jobs. */
    static List<Finding> find(JobView job, List<LocatedTable> tables, StreamingJobs jobs, SourceConnections instances) {
        WriteLoops loops = new WriteLoops(job, jobs, instances);
        List<Write> writes = tables.stream()
                .map(table -> new Write(table.table(), table.location(), List.of(job)))
                .toList();
        while (!writes.isEmpty()) {
            writes = loops.follow(writes);
        }
        return List.copyOf(loops.findings.values());
    }

    /** A job that ends cannot go round for ever, so only its own source is in danger. */
    private List<Write> follow(List<Write> all) {
        List<Write> writes = all.stream()
                .filter(write -> !write.location.server().isEmpty())
                .filter(write ->
                        followed.add(List.of(TableName.of(write.origin), write.location.server(), write.table())))
                .toList();
        if (writes.isEmpty()) {
            return writes;
        }
        boolean streams = job.is(Kind.TASK) || job.is(Kind.CONSUMER);
        List<Write> onward = new ArrayList<>();
        for (Write write : captured(job, writes)) {
            if (write.table().equals(TableName.of(write.origin))) {
                refuse(write);
            } else if (streams) {
                onward.add(write);
            }
        }
        List<Write> next = new ArrayList<>(pass(job, onward));
        for (JobView other : streams ? jobs.otherThan(job).toList() : List.<JobView>of()) {
            try {
                if (StreamingJobs.haveSameTargetType(other, job)) {
                    next.addAll(pass(other, captured(other, writes)));
                }
            } catch (DuckulaException e) {
                notChecked(other.key(), e);
            }
        }
        return next;
    }

    private List<Write> captured(JobView reader, List<Write> writes) {
        List<Write> captured = new ArrayList<>();
        for (JobInput input : jobs.inputsOf(reader)) {
            try {
                writes.stream()
                        .filter(write -> input.carries(write.table())
                                && instances.metadata(input.instance()).logsWritesTo(write.location.server()))
                        .forEach(captured::add);
            } catch (DuckulaException e) {
                if (instances.isOwn(input.instance())) {
                    throw e;
                }
                notChecked(input.instance().key(), e);
            }
        }
        return captured;
    }

    private void notChecked(SpecKey other, DuckulaException cause) {
        findings.put(List.of(other), TargetChecks.notChecked(other, cause));
    }

    private static List<Write> pass(JobView reader, List<Write> writes) {
        IdentityHashMap<Table, Write> causes = new IdentityHashMap<>();
        for (Write write : writes) {
            causes.put(
                    Table.builder(write.location.database(), write.location.table())
                            .columns(write.origin.columns())
                            .key(write.origin.key())
                            .rule(requireNonNull(reader.ruleOf(write.table())))
                            .build(),
                    write);
        }
        return reader.locate(List.copyOf(causes.keySet())).stream()
                .map(located -> {
                    Write cause = requireNonNull(causes.get(located.table()));
                    return new Write(
                            cause.origin,
                            located.location(),
                            Stream.concat(cause.path.stream(), Stream.of(reader))
                                    .toList());
                })
                .toList();
    }

    private void refuse(Write write) {
        List<SpecKey> path = write.path.stream().map(JobView::key).toList();
        if (path.size() == 1) {
            findings.putIfAbsent(
                    path,
                    Finding.error(
                                    PreflightCodes.TARGET_IS_SOURCE,
                                    job.config().middleware().key() + " leads to the server that " + write.table()
                                            + " is captured from, or to its primary, so the job would overwrite its own source.",
                                    "Point the middleware at another server, or name another database or table with the rule item dbtb.")
                            .about("middleware"));
        } else if (!write.path.stream().allMatch(job -> job.config().isActiveActive())) {
            findings.putIfAbsent(
                    path,
                    Finding.error(
                                    PreflightCodes.TARGET_CYCLE,
                                    "The changes of " + write.table() + " would come back to it through "
                                            + path.stream()
                                                    .map(SpecKey::toString)
                                                    .collect(Collectors.joining(" and "))
                                            + ", overwrite newer rows and go round for ever.",
                                    "Give the middleware of each of these jobs `activeActive`, or take the table out of one job.")
                            .about("middleware"));
        }
    }
}
