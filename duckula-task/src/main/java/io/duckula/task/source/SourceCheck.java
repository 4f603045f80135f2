package io.duckula.task.source;

import io.duckula.common.SourceCodes;
import io.duckula.common.job.JobContext;
import io.duckula.common.net.Address;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.rule.Rules;
import io.duckula.common.source.catalog.TableName;
import io.duckula.common.spool.Scratch;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Rule;
import io.duckula.task.BinlogCodes;
import io.duckula.task.binlog.Replication;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.capture.CatalogRewinder;
import io.duckula.task.capture.StatementWrites;
import io.duckula.task.capture.Until;
import io.duckula.task.connection.MysqlCodes;
import io.duckula.task.connection.ServerSettings;
import io.duckula.task.connection.SourceFailures;
import io.duckula.task.ddl.Drift;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.position.BinlogPosition;
import io.duckula.task.schema.CatalogReader;
import io.duckula.task.schema.MysqlCatalog;
import io.duckula.task.schema.TableSchema;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Judges whether a server can be captured from, at a job's start and for {@code duckula check}. */
public final class SourceCheck {
    private static final Pattern GRANTS_SELECT = Pattern.compile("^GRANT ((?! ON ).)*\\b(SELECT|ALL PRIVILEGES)\\b");
    private static final Duration SHORT_RETENTION = Duration.ofDays(1);

    private final List<Finding> findings = new ArrayList<>();

    private final IdentityHashMap<Finding, Address> hostOf = new IdentityHashMap<>();

    private SourceCheck() {}

    /** Throws the first fault in the server's settings. */
    static void require(ServerBinlog server, boolean versioned) {
        server.settings().requireBinlog();
        server.settings().findings(versioned).forEach(SourceCheck::throwIfError);
    }

    /** Raises what the operator should know of the captured tables when a job first meets them. */
    static void announce(ServerBinlog server, MysqlCatalog catalog, Rules rules, JobContext context) {
        Map<TableName, TableSchema> captured = captured(catalog, rules);
        if (captured.isEmpty()) {
            throwIfError(selectGrant(server));
        }
        captured.forEach((name, schema) -> Drift.ofCascades(name, schema).ifPresent(drift -> drift.announce(context)));
    }

    /** Those that 4.0.0 raised, for a task that now repairs each cascade. */
    static void withdrawCascadeWarnings(MysqlCatalog catalog, Rules rules, JobContext context) {
        captured(catalog, rules)
                .forEach((name, schema) ->
                        Drift.ofCascades(name, schema).ifPresent(drift -> drift.withdrawIfRepaired(context)));
    }

    /** Checks everything that can be checked without changing anything.
     *
     * @param task null to check the instance alone
     * @param checkpoint the task's, or null if it has never run
     */
    public static SourceCheck run(
            ConnectionSettings settings, @Nullable TaskStart task, @Nullable Checkpoint checkpoint, Scratch scratch) {
        SourceCheck check = new SourceCheck();
        if (task == null) {
            check.hosts(settings, null, scratch);
        } else {
            check.task(settings, task, checkpoint, scratch);
        }
        return check;
    }

    /** The faults of a server stop a task only if it has no other to read, or to wait for. */
    private void task(ConnectionSettings settings, TaskStart task, @Nullable Checkpoint checkpoint, Scratch scratch) {
        Rules rules = task.task().rules();
        String preferred = checkpoint == null ? null : checkpoint.position().server();
        LogCoverage coverage = new LogCoverage(rules);
        hosts(settings, coverage, scratch);
        try (ServerBinlog server = new ServerSelector(settings, scratch, true, coverage).open(preferred)) {
            spareAllBut(server.session().address());
            captures(server, rules);
            position(server, task, checkpoint);
        } catch (DuckulaException e) {
            if (settings.hosts().size() > 1 && e instanceof RetriableException) {
                spareAllBut(null);
            }
            if (findings.stream()
                    .noneMatch(known -> known.isError() && known.code().equals(e.code()))) {
                findings.add(Finding.error(e));
            }
        }
    }

    private void hosts(ConnectionSettings settings, @Nullable LogCoverage coverage, Scratch scratch) {
        List<Finding> outages = new ArrayList<>();
        for (Address address : settings.hosts()) {
            int first = findings.size();
            try (ServerBinlog server = ServerBinlog.connect(settings, address, scratch)) {
                server(server);
                if (coverage != null) {
                    coverage.faults(server).forEach(fault -> findings.add(Finding.error(fault)));
                }
            } catch (RetriableException e) {
                outages.add(Finding.error(e));
            } catch (DuckulaException e) {
                findings.add(Finding.error(e));
            }
            findings.subList(first, findings.size()).forEach(finding -> hostOf.put(finding, address));
        }
        boolean allDown = outages.size() == settings.hosts().size();
        outages.forEach(outage -> findings.add(allDown ? outage : outage.asWarning()));
        findings.add(Finding.ok("An account needs no more than: " + SourceFailures.grantsFor(settings.user())
                + " SELECT may be narrowed to the captured databases."));
    }

    /** Makes warnings of the errors of all other servers. */
    private void spareAllBut(@Nullable Address chosen) {
        findings.replaceAll(finding -> finding.isError()
                        && hostOf.containsKey(finding)
                        && !hostOf.get(finding).equals(chosen)
                ? finding.asWarning()
                : finding);
    }

    public List<Finding> findings() {
        return findings;
    }

    private void server(ServerBinlog server) {
        ServerSettings settings = server.settings();
        boolean tls = server.session().tls().isEncrypted();
        findings.add(Finding.ok(
                server + " answers: version " + settings.get("version") + (tls ? ", with TLS." : ", without TLS.")));
        server.session().tls().warning("MySQL", server.session().address()).ifPresent(findings::add);
        settings.requireBinlog();
        findings.addAll(settings.findings(true));
        server.startOf(server.end().file());
        findings.add(Finding.ok("The account may read the binlog."));
        findings.add(selectGrant(server));
        Replication.grantWarning(server).ifPresent(findings::add);
        findings.add(
                settings.hasGtids()
                        ? Finding.ok("GTIDs are on, so a task can follow a failover.")
                        : Finding.warning(
                                MysqlCodes.NO_GTIDS,
                                "GTIDs are off, so a task cannot follow a failover.",
                                "Turn on gtid_mode and enforce_gtid_consistency."));
        Duration retention = settings.retention().orElse(null);
        findings.add(
                retention != null && retention.compareTo(SHORT_RETENTION) < 0
                        ? Finding.warning(
                                BinlogCodes.RETENTION,
                                "Binlog files are kept for only " + spell(retention)
                                        + ", so a longer outage loses changes.",
                                "Raise " + settings.retentionVariable() + ".")
                        : Finding.ok(
                                retention == null
                                        ? "The server does not purge binlog files by age."
                                        : "Binlog files are kept for " + spell(retention) + "."));
        settings.lossAtCrash()
                .ifPresent(
                        unsafe -> findings.add(
                                Finding.ok(
                                        "With " + unsafe
                                                + ", a crash of the server may cut its binlog short, so each crash makes a task repair its target, or warn.")));
        findings.add(timeZone(server));
        if (LogCoverage.filtersDatabases(server)) {
            findings.add(
                    Finding.warning(
                            BinlogCodes.FILTERED,
                            server
                                    + " has binlog-do-db or binlog-ignore-db, so it logs DDL only from sessions whose default database it logs.",
                            "Run USE with the table's database before each ALTER, TRUNCATE and other DDL, or remove those options."));
        }
    }

    private void captures(ServerBinlog server, Rules rules) {
        MysqlCatalog catalog =
                server.session().call(connection -> CatalogReader.read(connection, rules::mayMatchDatabase));
        Map<Rule, Integer> counts = new HashMap<>();
        captured(catalog, rules).forEach((name, schema) -> {
            counts.merge(rules.match(name), 1, Integer::sum);

            Drift.ofCascades(name, schema)
                    .ifPresent(
                            drift -> findings.add(Finding.warning(MysqlCodes.CASCADE, drift.message(), drift.cure())));
            StatementWrites.check(name, schema).ifPresent(findings::add);
            if (schema.key().isEmpty()) {
                findings.add(Finding.warning(
                        SourceCodes.NO_KEY,
                        name + " has neither a primary key nor a NOT NULL unique key, so a reader cannot"
                                + " tell its rows apart, nor a repeated message from a new one.",
                        "Add a primary key."));
            }
        });
        for (Rule rule : rules.all()) {
            int matched = counts.getOrDefault(rule, 0);
            findings.add(
                    matched > 0
                            ? Finding.ok(rule + " captures " + matched + (matched == 1 ? " table." : " tables."))
                            : Finding.warning(
                                    SourceCodes.NO_MATCH,
                                    rule + " captures no table that exists and that the account may see.",
                                    "Check its spelling and letter case, that no earlier rule takes its tables, and the SELECT grant."));
        }
    }

    private void position(ServerBinlog server, TaskStart task, @Nullable Checkpoint checkpoint) {
        Rules rules = task.task().rules();
        if (checkpoint == null) {
            BinlogPosition start = task.first(server);
            CatalogRewinder.forFirstStart(
                    server, start, Until.NEVER, rules, rules::mayMatchDatabase, MysqlCatalog.unknown());
            findings.add(Finding.ok("A first start would read from " + start + "."));
        } else {
            findings.add(retention(server, ServerSelector.find(checkpoint.position(), server)));
        }
    }

    /** Warns once half of the time for which the server keeps its files has passed since the position. */
    static Finding retention(ServerBinlog server, BinlogPosition position) {
        Duration kept = server.settings().retention().orElse(null);
        // A file's age counts from its last write, which on a delayed replica is long after the commit time.
        long written = Math.max(position.timeMillis(), position.fileStamp() * 1000);
        Duration age = Duration.ofMillis(System.currentTimeMillis() - written);
        if (kept == null
                || age.multipliedBy(2).compareTo(kept) < 0
                || position.at().compareTo(server.end()) >= 0) {
            return Finding.ok("The binlog holds the position " + position + ".");
        }
        return Finding.warning(
                BinlogCodes.RETENTION,
                "The position " + position + " dates from " + Instant.ofEpochMilli(written)
                        + ", and the binlog retention of " + server + " is " + spell(kept)
                        + ". Once its file is purged, changes are lost.",
                "Raise " + server.settings().retentionVariable() + " now, and find out why the task is behind.");
    }

    private static Finding selectGrant(ServerBinlog server) {
        String user = server.session().settings().user();
        return server.session().column("SHOW GRANTS").stream()
                        .anyMatch(grant -> GRANTS_SELECT.matcher(grant).find())
                ? Finding.ok("The account has a SELECT grant.")
                : Finding.error(
                        MysqlCodes.PRIVILEGE,
                        "The account '" + user + "' has no SELECT privilege on " + server
                                + ", so it cannot see the tables' definitions.",
                        "Run, with the account's own host: " + SourceFailures.grantsFor(user));
    }

    private static Finding timeZone(ServerBinlog server) {
        ZoneId zone = server.session().settings().zone();
        ZoneOffset ours = zone.getRules().getOffset(Instant.now());
        ZoneOffset theirs = ZoneOffset.ofTotalSeconds(Integer.parseInt(server.session()
                .column("SELECT TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW())")
                .get(0)));
        String name = zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
        return ours.equals(theirs)
                ? Finding.ok("TIMESTAMP values are given in " + name + ", as the server's own time zone does now.")
                : Finding.warning(
                        MysqlCodes.TIME_ZONE,
                        "TIMESTAMP values are given in " + name + ", but the server's time zone is at " + theirs + ".",
                        "Set the instance's timeZone to the zone in which the applications read and write.");
    }

    private static Map<TableName, TableSchema> captured(MysqlCatalog catalog, Rules rules) {
        Map<TableName, TableSchema> captured = catalog.tables();
        captured.keySet().removeIf(name -> rules.match(name) == null);
        return captured;
    }

    private static void throwIfError(Finding finding) {
        if (finding.isError()) {
            throw finding.toException();
        }
    }

    private static String spell(Duration duration) {
        if (duration.toDays() >= 2) {
            return duration.toDays() + " days";
        }
        return duration.toHours() >= 2 ? duration.toHours() + " hours" : duration.toSeconds() + " seconds";
    }
}
