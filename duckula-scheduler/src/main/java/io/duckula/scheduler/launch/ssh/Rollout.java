package io.duckula.scheduler.launch.ssh;

import io.duckula.scheduler.launch.ssh.Release.Content;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Installs a release on a server. The release is staged beside the current one, reusing unchanged files, then verified,
 * and activated by an atomic rename. A failure at any point therefore leaves the server as it was.
 */
final class Rollout {
    private static final Pattern LISTED = Pattern.compile("(?s)([0-9a-f]{64}) [ *]\\./(.+)");
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final RemoteHost host;
    private final Supplier<ShellScript> scripts;

    /** {@code scripts} gives the start of each script that runs inside the server's directory. */
    Rollout(RemoteHost host, Supplier<ShellScript> scripts) {
        this.host = host;
        this.scripts = scripts;
    }

    /**
     * Returns a line for each thing done.
     *
     * @param checks the shell functions that must succeed before a new release is activated
     */
    List<String> deliver(Release release, String... checks) {
        Map<String, String> present = list("list_current");
        Map<String, String> wanted = release.checksums();
        List<String> report = new ArrayList<>(release.warnings());
        report.add(
                !present.isEmpty() && present.equals(wanted)
                        ? "All " + wanted.size() + " files in " + host.directory() + " are up to date."
                        : replace(wanted, release, present, checks));
        run(scripts.get().call("prune"), "remove old releases")
                .lines()
                .map(line -> line.startsWith("kept ")
                        ? line.replace("kept", "Kept the release")
                                + " for the jobs that run it. Restart them to upgrade."
                        : line.replace("removed", "Removed the unused release") + ".")
                .forEach(report::add);
        return report;
    }

    /**
     * Gives the server these builds of the user's plugins, in a release that is otherwise the current one. Plugins that only
     * the server has stay, since another console may have sent them.
     */
    void updatePlugins(Release plugins) {
        if (plugins.files().isEmpty() || plugins.laidOver(list("list_plugins")).isEmpty()) {
            return;
        }
        Map<String, String> present = list("list_current");
        plugins.laidOver(present).ifPresent(wanted -> replace(wanted, plugins, present));
    }

    /** Computes the checksum of each installed file afresh, so that a damaged file is uploaded again. */
    private Map<String, String> list(String function) {
        return run(scripts.get().call(function), "list the files")
                .lines()
                .map(LISTED::matcher)
                .filter(Matcher::matches)
                .collect(Collectors.toMap(line -> line.group(2), line -> line.group(1)));
    }

    /** {@code wanted} and {@code present} have the checksum of each path. What is not present comes from the release. */
    private String replace(Map<String, String> wanted, Release release, Map<String, String> present, String... checks) {
        Map<String, String> reusable = new HashMap<>();
        present.forEach((path, checksum) -> reusable.put(checksum, path));
        reusable.keySet().retainAll(Set.copyOf(wanted.values()));
        Map<String, Content> missing = new TreeMap<>();
        release.files().values().forEach(content -> missing.put(content.checksum(), content));
        missing.keySet().removeAll(reusable.keySet());

        String stage =
                run(scripts.get().call("new_stage"), "prepare the upload").strip();
        if (!missing.isEmpty()) {
            host.upload(missing.values(), stage + "/files");
        }
        String name = STAMP.format(Instant.now()) + stage.substring(stage.lastIndexOf('-'));
        ShellScript script = scripts.get().call("use_stage", stage);
        reusable.forEach((checksum, path) -> script.call("reuse", checksum, path));
        wanted.forEach((path, checksum) -> script.call("place", checksum, path));
        script.call("seal");
        List.of(checks).forEach(script::call);
        run(script.call("publish", name), "install the release");
        return String.format(
                Locale.ROOT,
                "Installed the release %s in %s: uploaded %d of its %d files, %.1f MB.",
                name,
                host.directory(),
                missing.size(),
                wanted.size(),
                missing.values().stream().mapToLong(Content::bytes).sum() / 1e6);
    }

    private String run(ShellScript script, String purpose) {
        return host.run(script, purpose, RemoteHost.SLOW);
    }
}
