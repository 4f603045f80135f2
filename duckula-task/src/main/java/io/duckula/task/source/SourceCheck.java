package io.duckula.task.source;

import static java.util.Objects.requireNonNull;

import io.duckula.common.mysql.MysqlSession;
import io.duckula.common.mysql.MysqlSettings;
import io.duckula.common.mysql.ServerSettings;
import io.duckula.common.mysql.SourceFailures;
import io.duckula.common.mysql.schema.Catalog;
import io.duckula.common.mysql.schema.CatalogReader;
import io.duckula.common.mysql.schema.TableName;
import io.duckula.common.mysql.schema.TableSchema;
import io.duckula.common.rule.Rules;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Finding.Severity;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import io.duckula.plugin.change.Rule;
import io.duckula.plugin.change.Table;
import io.duckula.task.binlog.Replication;
import io.duckula.task.binlog.Scratch;
import io.duckula.task.binlog.ServerBinlog;
import io.duckula.task.capture.CatalogRewinder;
import io.duckula.task.capture.Until;
import io.duckula.task.ddl.Drift;
import io.duckula.task.history.Checkpoint;
import io.duckula.task.position.LogPosition;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Judges whether a server can be captured from, at a job's start and for {@code duckula check}. */
public final class SourceCheck {
    private static final Pattern GRANTS_SELECT = Pattern.compile("^GRANT ((?! ON ).)*\\b(SELECT|ALL PRIVILEGES)\\b");
    private static final Duration SHORT_RETENTION = Duration.ofDays(1);

    private final List<Finding> findings = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();

    private Catalog catalog = Catalog.unknown();

    private SourceCheck() {}

    /** Throws the first fault in the server's settings. */
    static void require(ServerBinlog server, boolean versioned) {
        server.settings().requireBinlog();
        server.settings().findings(versioned).forEach(SourceCheck::throwIfError);
    }

    /** Raises what the operator should know of the captured tables when a job first meets them. */
    static void announce(ServerBinlog server, Catalog catalog, Rules rules, PluginContext context) {
        Map<TableName, TableSchema> captured = captured(catalog, rules);
        if (captured.isEmpty()) {
            throwIfError(selectGrant(server));
        }
        captured.forEach((name, schema) -> Drift.ofCascades(name, schema)
                .ifPresent(drift -> context.warn(drift.key(), drift.message(), drift.cure())));
        omissions(server, rules).forEach((key, omission) -> context.warn(key, omission.message(), omission.cure()));
    }

    /**
     * Checks everything that can be checked without changing anything.
     *
     * @param task null to check the instance alone
     * @param checkpoint the task's, or null if it has never run
     */
    public static SourceCheck run(
            MysqlSettings settings, @Nullable TaskStart task, @Nullable Checkpoint checkpoint, Scratch scratch) {
        return run(
                settings,
                task == null ? null : task.task().rules(),
                scratch,
                (check, server) -> check.position(server, requireNonNull(task), checkpoint));
    }

    /**
     * As {@link #run}, for a job that is about to read. It leaves out the position, which can take a pass over the log, and
     * which the job itself looks up before it delivers anything.
     */
    public static SourceCheck withoutPosition(MysqlSettings settings, Rules rules, Scratch scratch) {
        return run(settings, rules, scratch, (check, server) -> {});
    }

    private static SourceCheck run(
            MysqlSettings settings,
            @Nullable Rules rules,
            Scratch scratch,
            BiConsumer<SourceCheck, ServerBinlog> afterTables) {
        SourceCheck check = new SourceCheck();
        boolean first = true;
        List<DuckulaException> outages = new ArrayList<>();
        for (MysqlSettings.Address address : settings.hosts()) {
            try (ServerBinlog server = new ServerBinlog(MysqlSession.open(settings, address), scratch)) {
                check.server(server);
                if (rules != null && first) {
                    first = false;
                    check.captures(server, rules);
                    afterTables.accept(check, server);
                }
            } catch (RetriableException e) {
                outages.add(e);
            } catch (DuckulaException e) {
                check.findings.add(Finding.error(e));
            }
        }
        boolean allDown = outages.size() == settings.hosts().size();
        outages.forEach(outage ->
                check.findings.add(allDown ? Finding.error(outage) : Finding.warning(outage.problem(), outage.cure())));
        check.findings.add(Finding.ok("An account needs no more than: " + SourceFailures.grantsFor(settings.user())
                + " SELECT may be narrowed to the captured databases."));
        return check;
    }

    public List<Finding> findings() {
        return findings;
    }

    /** The tables that the task's rules capture today. */
    public List<Table> tables() {
        return tables;
    }

    /** Today's definitions of all tables in the databases that the rules may capture from; unknown if no server told them. */
    public Catalog catalog() {
        return catalog;
    }

    private void server(ServerBinlog server) {
        ServerSettings settings = server.settings();
        boolean tls = server.session().tls().mode() != MysqlSettings.TlsMode.DISABLED;
        findings.add(Finding.ok(
                server + " answers: version " + settings.get("version") + (tls ? ", with TLS." : ", without TLS.")));
        settings.requireBinlog();
        findings.addAll(settings.findings(true));
        server.startOf(server.end().file());
        findings.add(Finding.ok("The account may read the binlog."));
        findings.add(selectGrant(server));
        findings.add(
                settings.hasGtids()
                        ? Finding.ok("GTIDs are on, so a task can follow a failover.")
                        : Finding.warning(
                                "GTIDs are off, so a task cannot follow a failover.",
                                "Turn on gtid_mode and enforce_gtid_consistency."));
        Duration retention = settings.retention().orElse(null);
        findings.add(
                retention != null && retention.compareTo(SHORT_RETENTION) < 0
                        ? Finding.warning(
                                "Binlog files are kept for only " + spell(retention)
                                        + ", so a longer outage loses changes.",
                                "Raise " + settings.retentionVariable() + ".")
                        : Finding.ok(
                                retention == null
                                        ? "The server does not purge binlog files by age."
                                        : "Binlog files are kept for " + spell(retention) + "."));
        findings.add(timeZone(server));
    }

    private void captures(ServerBinlog server, Rules rules) {
        ZoneId zone = server.session().settings().zone();
        findings.addAll(omissions(server, rules).values());
        catalog = server.session().call(connection -> CatalogReader.read(connection, rules::mayMatchDatabase));
        Map<Rule, Integer> counts = new HashMap<>();
        catalog.tables().forEach((name, schema) -> {
            Rule rule = rules.match(name.database(), name.table());
            if (rule == null) {
                return;
            }
            counts.merge(rule, 1, Integer::sum);
            tables.add(schema.toTable(name, rule, zone));
            Drift.ofCascades(name, schema)
                    .ifPresent(drift -> findings.add(Finding.warning(drift.message(), drift.cure())));
            if (schema.key().isEmpty()) {
                findings.add(Finding.warning(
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
                                    rule + " captures no table that exists and that the account may see.",
                                    "Check its spelling and letter case, that no earlier rule takes its tables, and the SELECT grant."));
        }
    }

    private void position(ServerBinlog server, TaskStart task, @Nullable Checkpoint checkpoint) {
        Rules rules = task.task().rules();
        if (checkpoint == null) {
            LogPosition start = task.first(server);
            CatalogRewinder.forFirstStart(
                    server, start, Until.NEVER, rules, rules::mayMatchDatabase, Catalog.unknown());
            findings.add(Finding.ok("A first start would read from " + start + "."));
        } else {
            findings.add(retention(server, SourceConnector.find(checkpoint.place(), server)));
        }
    }

    /** Warns once half of the time for which the server keeps its files has passed since the position. */
    static Finding retention(ServerBinlog server, LogPosition position) {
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
                "The position " + position + " dates from " + Instant.ofEpochMilli(written)
                        + ", and the binlog retention of " + server + " is " + spell(kept)
                        + ". Once its file is purged, changes are lost.",
                "Raise " + server.settings().retentionVariable() + " now, and find out why the task is behind.");
    }

    /** What the server leaves out of its binlog altogether, by warning key. */
    private static Map<String, Finding> omissions(ServerBinlog server, Rules rules) {
        Map<String, Finding> omissions = new LinkedHashMap<>();
        if (!server.settings().logsReplicatedChanges() && Replication.of(server).isReplica()) {
            omissions.put(
                    "replica-updates",
                    Finding.warning(
                            server
                                    + " is a replica that keeps what it replicates out of its own binlog, so those changes are missed.",
                            "Restart it with log_replica_updates (log_slave_updates) on, or read its primary."));
        }
        Map<String, String> status = server.status();
        List<String> only = List.of(status.getOrDefault("binlog_do_db", "").split(",", -1));
        List<String> ignored =
                List.of(status.getOrDefault("binlog_ignore_db", "").split(",", -1));
        for (String database : server.session().column("SHOW DATABASES")) {
            boolean logged = only.equals(List.of("")) ? !ignored.contains(database) : only.contains(database);
            if (!logged
                    && !database.endsWith("_schema")
                    && !database.equals("sys")
                    && rules.mayMatchDatabase(database)) {
                omissions.put(
                        "unlogged:" + database,
                        Finding.warning(
                                server + " keeps the database " + database
                                        + " out of its binlog, so its changes are missed.",
                                "Change binlog-do-db or binlog-ignore-db in its configuration, and restart it."));
            }
        }
        return omissions;
    }

    private static Finding selectGrant(ServerBinlog server) {
        String user = server.session().settings().user();
        return server.session().column("SHOW GRANTS").stream()
                        .anyMatch(grant -> GRANTS_SELECT.matcher(grant).find())
                ? Finding.ok("The account has a SELECT grant.")
                : Finding.error(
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
                        "TIMESTAMP values are given in " + name + ", but the server's time zone is at " + theirs + ".",
                        "Set the instance's timeZone to the zone in which the applications read and write.");
    }

    private static Map<TableName, TableSchema> captured(Catalog catalog, Rules rules) {
        Map<TableName, TableSchema> captured = catalog.tables();
        captured.keySet().removeIf(name -> rules.match(name.database(), name.table()) == null);
        return captured;
    }

    private static void throwIfError(Finding finding) {
        if (finding.severity() == Severity.ERROR) {
            throw new FatalException(finding.message(), finding.cure());
        }
    }

    private static String spell(Duration duration) {
        if (duration.toDays() >= 2) {
            return duration.toDays() + " days";
        }
        return duration.toHours() >= 2 ? duration.toHours() + " hours" : duration.toSeconds() + " seconds";
    }
}
