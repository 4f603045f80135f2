package io.duckula.ops.launch.ssh;

import static java.util.Objects.requireNonNullElse;

import io.duckula.common.Installation;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.ops.launch.Launch;
import io.duckula.ops.launch.LaunchCodes;
import io.duckula.ops.launch.Launcher;
import io.duckula.ops.launch.Work;
import io.duckula.plugin.FatalException;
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

    private final Machine machine;
    private final Installation installation;
    private final SpecStore specs;

    /** Connects when first needed. */
    public SshLauncher(ServerSpec server, Installation installation, SpecStore specs) {
        this.machine = new Machine(server, "processes.sh");
        this.installation = installation;
        this.specs = specs;
    }

    @Override
    public List<String> initialise() {
        Rollout rollout = new Rollout(machine, () -> withJava("enter"));
        List<String> report = new ArrayList<>(List.of(checkJava(), detectEngines()));
        report.addAll(rollout.deliver(Release.whole(installation, specs), "try_release"));
        return report;
    }

    private String checkJava() {
        Matcher version =
                JAVA_VERSION.matcher(machine.run(withJava("enter").call("describe_java"), "run Java", Machine.SLOW));
        boolean known = version.find();
        if (!known || Integer.parseInt(version.group(2)) < OLDEST_JAVA) {
            throw new FatalException(
                    LaunchCodes.SETUP,
                    "The server " + machine.id() + " has Java " + (known ? version.group(1) : "of no known version")
                            + ".",
                    "Install Java " + OLDEST_JAVA + " or later there, and set javaHome to it.");
        }
        return "Found Java " + version.group(1) + ".";
    }

    private String detectEngines() {
        List<String> engines = machine.run(machine.script().call("describe_engines"), "look for Docker", Machine.SLOW)
                .lines()
                .distinct()
                .toList();
        return engines.isEmpty()
                ? "Found neither Docker nor Podman."
                : "Found " + String.join(" and ", engines) + ". With type: docker, jobs would run in containers.";
    }

    @Override
    public Survey survey() {
        return machine.survey(
                machine.script(),
                name -> Work.labelled(name.substring(0, name.indexOf('/')), name.substring(name.indexOf('/') + 1)));
    }

    @Override
    public void start(Launch launch) {
        Map<String, String> variables = new TreeMap<>(launch.environment());
        variables.putAll(launch.secrets());
        List<String> arguments = new ArrayList<>(List.of(name(launch.work()), launch.heapOption()));
        arguments.addAll(launch.work().arguments());
        Script script = withJava("enter_initialised").variables(variables).call("start", arguments);
        machine.run(script, "start " + launch.work().job(), Machine.QUICK);
    }

    @Override
    public void stop(Work work) {
        machine.run(machine.script().call("stop", name(work)), "stop " + work.job(), Machine.QUICK);
    }

    @Override
    public void kill(Work work) {
        machine.run(machine.script().call("kill_at_once", name(work)), "kill " + work.job(), Machine.QUICK);
    }

    @Override
    public String log(Work work, int lines) {
        Script script = machine.script().call("log", name(work), String.valueOf(Math.max(0, lines)));
        return machine.run(script, "read the log of " + work.job(), Machine.QUICK);
    }

    @Override
    public void close() {
        machine.close();
    }

    private Script withJava(String entry) {
        return machine.script()
                .call(entry)
                .call("use_java", requireNonNullElse(machine.access().javaHome(), ""));
    }

    private static String name(Work work) {
        return work.label() + "/" + work.job().id();
    }
}
