package io.duckula.scheduler.launch.ssh;

import static java.util.Objects.requireNonNull;

import io.duckula.common.Installation;
import io.duckula.common.spec.Resources;
import io.duckula.common.spec.ServerSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.spec.SshAccess.Containers;
import io.duckula.scheduler.launch.Launch;
import io.duckula.scheduler.launch.Launcher;
import io.duckula.scheduler.launch.Workload;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs jobs as containers, with Docker or Podman, on a machine that SSH reaches. containers.sh is the server's side of
 * it. The engine restarts nothing, since the scheduler may have moved the job by then.
 */
public final class DockerLauncher implements Launcher {
    private static final Duration PULL_TIMEOUT = Duration.ofMinutes(30);
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

    private final RemoteHost host;
    private final Containers containers;
    private final ContainerNames names;
    private final Installation installation;
    private final SpecStore specs;

    /** Connects when first needed. */
    public DockerLauncher(ServerSpec server, Installation installation, SpecStore specs) {
        this.host = new RemoteHost(server, "containers.sh");
        this.containers = requireNonNull(host.access().containers());
        this.names = ContainerNames.of(host.access().login().user(), host.directory());
        this.installation = installation;
        this.specs = specs;
    }

    @Override
    public List<String> initialise() {
        String engine = host.run(script().call("describe_engine"), "ask the engine", RemoteHost.SLOW);
        host.claim();
        Rollout rollout = new Rollout(host, () -> script().call("enter"));
        String image = host.run(script().call("fetch_image", containers.image()), "pull the image", PULL_TIMEOUT);
        host.run(script().call("try_image", containers.image()), "run the image", START_TIMEOUT);
        List<String> report = new ArrayList<>(List.of(
                "Found " + engine.strip() + ".",
                (image.strip().equals("pulled") ? "Pulled" : "Found") + " the image " + containers.image() + "."));
        report.addAll(rollout.deliver(Release.additions(installation, specs)));
        return report;
    }

    @Override
    public Survey survey() {
        return host.survey(script().call("enter_initialised").call("survey", containers.image()), names::workload);
    }

    @Override
    public void start(Launch launch) {
        new Rollout(host, () -> script().call("enter_initialised")).updatePlugins(Release.plugins(installation, specs));
        Resources resources = launch.resources();
        Map<String, String> variables = launch.environmentWithHeap();
        variables.putAll(launch.secrets());

        List<String> arguments = new ArrayList<>(List.of(names.name(launch.workload()), containers.image()));
        arguments.add("--network=" + containers.network());
        arguments.add("--memory=" + resources.memoryMib() + "m");
        if (resources.millicores() != null) {
            arguments.add(
                    "--cpus=" + BigDecimal.valueOf(resources.millicores(), 3).toPlainString());
        }
        variables.keySet().forEach(name -> arguments.add("--env=" + name));
        // Other drivers, such as journald, refuse this limit.
        if (containers.runOptions().stream().noneMatch(option -> option.startsWith("--log-driver="))) {
            arguments.addAll(List.of("--log-driver=json-file", "--log-opt=max-size=16m"));
        }
        arguments.addAll(containers.runOptions());
        arguments.add(containers.image());
        arguments.addAll(launch.workload().arguments());
        ShellScript script =
                script().call("enter_initialised").variables(variables).call("start", arguments);
        host.run(script, "start " + launch.workload().job(), START_TIMEOUT);
    }

    @Override
    public void stop(Workload workload) {
        host.run(script().call("signal", names.name(workload), "TERM"), "stop " + workload.job(), RemoteHost.QUICK);
    }

    @Override
    public void kill(Workload workload) {
        host.run(script().call("kill_at_once", names.name(workload)), "kill " + workload.job(), RemoteHost.QUICK);
    }

    @Override
    public String log(Workload workload, int lines) {
        ShellScript script = script().call("log", names.name(workload), String.valueOf(Math.max(0, lines)));
        return host.run(script, "read the log of " + workload.job(), RemoteHost.QUICK);
    }

    @Override
    public void close() {
        host.close();
    }

    private ShellScript script() {
        return host.script().call("use_engine", containers.engine(), names.owner());
    }
}
