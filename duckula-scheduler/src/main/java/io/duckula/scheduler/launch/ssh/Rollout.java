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
 * Brings a release to a server. It is assembled beside the current one, from that one's files where they are equal, is
 * checked, and takes over by one rename. So a failure at any point leaves the server as it was.
 */
final class Rollout {
    private static final Pattern LISTED = Pattern.compile("(?s)([0-9a-f]{64}) [ *]\\./(.+)");
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final RemoteHost machine;
    private final Supplier<ShellScript> scripts;
    private final String directory;

    /**
     * Makes the server's directory if need be.
     *
     * @param scripts gives the start of each script that runs inside the directory
     */
    Rollout(RemoteHost machine, Supplier<ShellScript> scripts) {
        this.machine = machine;
        this.scripts = scripts;
        this.directory = machine.run(machine.script().call("claim"), "prepare the directory", RemoteHost.QUICK)
                .strip();
    }

    /**
     * Returns a line for each thing done.
     *
     * @param trials the functions that a new release must pass before it takes over
     */
    List<String> deliver(Release release, String... trials) {
        Map<String, String> present = listCurrent();
        Map<String, String> wanted = release.files().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, file -> file.getValue().checksum()));
        List<String> report = new ArrayList<>(release.warnings());
        report.add(
                !present.isEmpty() && present.equals(wanted)
                        ? "All " + wanted.size() + " files in " + directory + " are up to date."
                        : replace(release, present, trials));
        run(scripts.get().call("prune"), "remove old releases")
                .lines()
                .map(line -> line.startsWith("kept ")
                        ? line.replace("kept", "Kept the release")
                                + " for the jobs that run it. Restart them to upgrade."
                        : line.replace("removed", "Removed the unused release") + ".")
                .forEach(report::add);
        return report;
    }

    /** Checksums by path, as the files are now, so that one that was damaged is sent again. */
    private Map<String, String> listCurrent() {
        return run(scripts.get().call("list_current"), "list the files")
                .lines()
                .map(LISTED::matcher)
                .filter(Matcher::matches)
                .collect(Collectors.toMap(line -> line.group(2), line -> line.group(1)));
    }

    private String replace(Release release, Map<String, String> present, String... trials) {
        Map<String, String> reusable = new HashMap<>();
        present.forEach((path, checksum) -> reusable.put(checksum, path));
        Map<String, Content> missing = new TreeMap<>();
        release.files().values().forEach(content -> missing.put(content.checksum(), content));
        reusable.keySet().retainAll(Set.copyOf(missing.keySet()));
        missing.keySet().removeAll(reusable.keySet());

        String stage =
                run(scripts.get().call("new_stage"), "prepare the upload").strip();
        if (!missing.isEmpty()) {
            machine.upload(
                    missing.values().stream().collect(Collectors.toMap(Content::checksum, Content::source)),
                    directory + "/" + stage + "/files");
        }
        String name = STAMP.format(Instant.now()) + stage.substring(stage.lastIndexOf('-'));
        ShellScript script = scripts.get().call("use_stage", stage);
        reusable.forEach((checksum, path) -> script.call("reuse", checksum, path));
        release.files().forEach((path, content) -> script.call("place", content.checksum(), path));
        script.call("seal");
        List.of(trials).forEach(script::call);
        run(script.call("publish", name), "install the release");
        return String.format(
                Locale.ROOT,
                "Installed the release %s in %s: uploaded %d of its %d files, %.1f MB.",
                name,
                directory,
                missing.size(),
                release.files().size(),
                missing.values().stream().mapToLong(Content::bytes).sum() / 1e6);
    }

    private String run(ShellScript script, String purpose) {
        return machine.run(script, purpose, RemoteHost.SLOW);
    }
}
