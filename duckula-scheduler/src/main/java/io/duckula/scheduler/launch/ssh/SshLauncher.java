package io.duckula.scheduler.launch.ssh;

import static java.util.Objects.requireNonNullElse;

import io.duckula.common.Installation;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.plugin.FatalException;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.LaunchCodes;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs jobs as detached processes on a Linux machine that SSH reaches. processes.sh is the server's side of it. */
public final class SshLauncher implements Launcher {
    private static final Pattern JAVA_VERSION = Pattern.compile(" version \"((?:1\\.)?(\\d{1,4})[^\"]*)\"");
    private static final int OLDEST_JAVA = 17;

    private final RemoteHost host;
    private final Installation installation;
    private final SpecStore specs;

    /** Connects when first needed. */
    public SshLauncher(ServerSpec server, Installation installation, SpecStore specs) {
        this.host = new RemoteHost(server, "processes.sh");
        this.installation = installation;
        this.specs = specs;
    }

    @Override
    public List<String> initialise() {
        host.claim();
        Rollout rollout = new Rollout(host, () -> withJava("enter"));
        List<String> report = new ArrayList<>(List.of(checkJava(), detectEngines()));
        report.addAll(rollout.deliver(Release.whole(installation, specs), "try_release"));
        return report;
    }

    private String checkJava() {
        Matcher version =
                JAVA_VERSION.matcher(host.run(withJava("enter").call("describe_java"), "run Java", RemoteHost.SLOW));
        boolean known = version.find();
        if (!known || Integer.parseInt(version.group(2)) < OLDEST_JAVA) {
            throw new FatalException(
                    LaunchCodes.SETUP,
                    "The server " + host.id() + " has Java " + (known ? version.group(1) : "of no known version") + ".",
                    "Install Java " + OLDEST_JAVA + " or later there, and set javaHome to it.");
        }
        return "Found Java " + version.group(1) + ".";
    }

    private String detectEngines() {
        List<String> engines = host.run(host.script().call("describe_engines"), "look for Docker", RemoteHost.SLOW)
                .lines()
                .distinct()
                .toList();
        return engines.isEmpty()
                ? "Found neither Docker nor Podman."
                : "Found " + String.join(" and ", engines) + ". With type: docker, jobs would run in containers.";
    }

    @Override
    public Survey survey() {
        return host.survey(
                host.script().call("enter_initialised").call("survey"),
                name -> Workload.labelled(name.substring(0, name.indexOf('/')), name.substring(name.indexOf('/') + 1)));
    }

    @Override
    public void start(Launch launch) {
        new Rollout(host, () -> withJava("enter_initialised")).updatePlugins(Release.plugins(installation, specs));
        Map<String, String> variables = new TreeMap<>(launch.environment());
        variables.putAll(launch.secrets());
        List<String> arguments = new ArrayList<>(List.of(name(launch.workload()), launch.heapOption()));
        arguments.addAll(launch.workload().arguments());
        ShellScript script = withJava("enter_initialised").variables(variables).call("start", arguments);
        host.run(script, "start " + launch.workload().job(), RemoteHost.QUICK);
    }

    @Override
    public void stop(Workload workload) {
        host.run(host.script().call("stop", name(workload)), "stop " + workload.job(), RemoteHost.QUICK);
    }

    @Override
    public void kill(Workload workload) {
        host.run(host.script().call("kill_at_once", name(workload)), "kill " + workload.job(), RemoteHost.QUICK);
    }

    @Override
    public String log(Workload workload, int lines) {
        ShellScript script = host.script().call("log", name(workload), String.valueOf(Math.max(0, lines)));
        return host.run(script, "read the log of " + workload.job(), RemoteHost.QUICK);
    }

    @Override
    public void close() {
        host.close();
    }

    private ShellScript withJava(String entry) {
        return host.script()
                .call(entry)
                .call("use_java", requireNonNullElse(host.access().javaHome(), ""));
    }

    private static String name(Workload workload) {
        return workload.label() + "/" + workload.job().id();
    }
}
