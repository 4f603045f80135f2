package io.duckula.ops.migration;

import io.duckula.common.spec.Kind;
import io.duckula.common.text.PropertiesFile;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.common.zk.ZooKeeperSettings;
import io.duckula.engine.Engine;
import io.duckula.engine.SpecChange;
import io.duckula.plugin.InvalidInputException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes over an installation of duckula 2. It only reads the old one, starts no job, and may be run again. */
public record Import(Engine engine) {
    private static final String DEFAULT_OLD_ROOT = "/duckula2";

    /**
     * The old installation.
     *
     * @param conf its folder of settings
     * @param zooKeeper null for the address in its {@code zk.properties}
     * @param root null for the root path there
     * @param zone that of the JVMs that ran its jobs
     * @param image an image of this duckula, for servers that ran containers; null to leave those out
     */
    public record Original(
            Path conf,
            @Nullable String zooKeeper,
            @Nullable String root,
            ZoneId zone,
            @Nullable String image) {}

    /** Something that the operator should know about a spec, or about a part of the old installation. */
    public record Remark(String subject, String text) {}

    /** What was stored or would be, what was not and why, and what behaves differently or is left to do. */
    public record Result(List<SpecChange> changes, List<Remark> leftOut, List<Remark> notes) {}

    /**
     * Imports.
     *
     * @param dryRun whether to store nothing; such a run is allowed while the old jobs run
     * @throws InvalidInputException if there is no old installation there, or if any of its jobs runs
     */
    public Result run(Original original, boolean dryRun) {
        ZooKeeperSettings settings = settings(original);
        try (ZooKeeperSession session = ZooKeeperSession.open(settings)) {
            OldTree tree = new OldTree(session);
            checkPlace(tree, settings);
            // A job that stops or starts while it is being read would move its position afterwards.
            Set<String> locked = new TreeSet<>(tree.lockedJobs());
            Plan plan = new Plan();
            TaskImport tasks = translate(tree, original, plan);
            locked.addAll(tree.lockedJobs());
            if (!locked.isEmpty() && !dryRun) {
                throw new InvalidInputException(
                        "The old installation still runs " + String.join(", ", locked) + ", so nothing was imported.",
                        "Stop those jobs and the old console, and wait for their locks to go. --dry-run works meanwhile.");
            }
            ImportApplier applier = new ImportApplier(plan, engine.apply().withoutPreflight());
            applier.run(engine.specs(), dryRun);
            List<Remark> notes = new ArrayList<>(applier.notes());
            locked.forEach(job -> notes.add(new Remark(job, "It still runs, so only a dry run is possible.")));
            return new Result(
                    applier.changes(),
                    plan.leftOut().stream()
                            .map(remark -> withPosition(remark, tasks))
                            .toList(),
                    List.copyOf(notes));
        }
    }

    private static ZooKeeperSettings settings(Original original) {
        if (!Files.isDirectory(original.conf())) {
            throw new InvalidInputException(
                    "There is no folder " + original.conf() + ".",
                    "Name the old installation's conf, by default /data/duckula-data/conf on its console's machine.");
        }
        Path path = original.conf().resolve("zk.properties");
        PropertiesFile file = PropertiesFile.readOriginal(path);
        String address =
                original.zooKeeper() != null ? original.zooKeeper() : file.get("common.others.zookeeper.constr");
        if (address == null) {
            throw new InvalidInputException(path + " names no ZooKeeper.", "Give the old one with --old-zk HOST:PORT.");
        }
        String root = original.root() != null ? original.root() : file.get("duckula.zk.rootpath");
        return ZooKeeperSettings.of(address, Objects.toString(root, DEFAULT_OLD_ROOT));
    }

    private void checkPlace(OldTree tree, ZooKeeperSettings old) {
        if (Stream.of("tasks", "dbinsts", "servers")
                .allMatch(folder -> tree.ids(folder).isEmpty())) {
            throw new InvalidInputException(
                    "ZooKeeper at " + old.address() + " has no duckula 2 under " + old.root() + ".",
                    "Give its root path with --old-root, or its address with --old-zk.");
        }
        if (tree.contains(engine.specs().session())) {
            throw new InvalidInputException(
                    "This duckula's root " + engine.specs().session().settings().root()
                            + " lies in the old tree, which must stay as it is.",
                    "Choose another with the variable rootpath, or with duckula.zk.rootpath in the new conf/zk.properties.");
        }
    }

    private static TaskImport translate(OldTree tree, Original original, Plan plan) {
        InstanceImport instances = new InstanceImport(tree, plan, original.zone());
        MiddlewareImport middlewares = new MiddlewareImport(tree, original.conf(), plan);
        MappingImport mappings = new MappingImport(tree);
        TaskImport tasks = new TaskImport(tree, original.conf(), instances, middlewares, mappings);
        LoaderImport loaders = new LoaderImport(tree, instances, middlewares, mappings);
        new ServerImport(tree, original.conf(), original.image()).translate(plan);
        plan.translateEach(tree, "dbinsts", Kind.INSTANCE, instances::registered);
        plan.translateEach(tree, "tasks", Kind.TASK, tasks::translate);
        plan.translateEach(tree, "consumers", Kind.CONSUMER, loaders::consumer);
        plan.translateEach(tree, "dumps", Kind.DUMP, loaders::dump);
        plan.translateEach(tree, "mappings", Kind.INDEX, mappings::index);
        tree.ids("tasksofflines")
                .forEach(id -> plan.leaveOut(
                        "offline/" + id,
                        "Its files are on the old console's machine. Write its spec if you still need it."));
        tree.ids("busiplugins")
                .forEach(id -> plan.leaveOut("plugin/" + id, "It is written for duckula 2. " + OldPlugins.CURE));
        return tasks;
    }

    /** Whoever writes the spec of a task that was left out needs to know where it stopped. */
    private static Remark withPosition(Remark leftOut, TaskImport tasks) {
        String prefix = Kind.TASK + "/";
        try {
            String position = leftOut.subject().startsWith(prefix)
                    ? tasks.position(leftOut.subject().substring(prefix.length()))
                    : null;
            return position == null
                    ? leftOut
                    : new Remark(leftOut.subject(), leftOut.text() + " It stopped at " + position + ".");
        } catch (InvalidInputException damaged) {
            return leftOut;
        }
    }
}
