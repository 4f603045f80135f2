package io.duckula.cli;

import io.duckula.common.spec.Kind;
import io.duckula.common.text.TimeZones;
import io.duckula.ops.migration.Import;
import io.duckula.plugin.InvalidInputException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "import", description = "Takes over an installation of the original duckula, with its jobs stopped.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ImportCommand extends EngineCommand {
    @Option(
            names = "--conf",
            required = true,
            paramLabel = "FOLDER",
            description = "The old installation's conf folder.")
    private Path conf;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "Required: the zone of the JVMs that ran the old jobs, such as Asia/Shanghai.")
    private @Nullable String timeZone;

    @Option(
            names = "--old-zk",
            paramLabel = "HOST:PORT",
            description = "The old ZooKeeper; by default from FOLDER/zk.properties.")
    private @Nullable String oldZooKeeper;

    @Option(
            names = "--old-root",
            paramLabel = "PATH",
            description = "The old root path; by default from that file, else /duckula2.")
    private @Nullable String oldRoot;

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "An image of this duckula, for Docker and Kubernetes servers.")
    private @Nullable String image;

    @Option(names = "--dry-run", description = "Show what would be imported, but store nothing. The old jobs may run.")
    private boolean dryRun;

    @Override
    void run() {
        if (timeZone == null) {
            throw new InvalidInputException(
                    "The old time zone is missing. duckula 2 printed TIMESTAMPs in its JVM's zone, and stored it nowhere.",
                    "Give that zone, as in --time-zone Asia/Shanghai. Another one would shift every such value.");
        }
        Import.Original original = new Import.Original(conf, oldZooKeeper, oldRoot, TimeZones.parse(timeZone), image);
        Import.Result result = new Import(engine()).run(original, dryRun);
        PrintWriter out = out();
        result.changes().forEach(change -> ChangeText.print(change, dryRun, out));
        print("Not carried over:", result.leftOut(), out);
        print("Read before you start the jobs:", result.notes(), out);
        out.println();
        out.println(
                dryRun ? "Nothing was stored." : "No job was started. Try each with `duckula check`, then start it.");
        if (result.leftOut().stream()
                .anyMatch(remark ->
                        Kind.jobs().stream().anyMatch(kind -> remark.subject().startsWith(kind + "/")))) {
            exitCode = RepairText.DIFFERENCES;
        }
    }

    private static void print(String heading, List<Import.Remark> remarks, PrintWriter out) {
        if (!remarks.isEmpty()) {
            out.println();
            out.println(heading);
            remarks.forEach(remark -> out.println("  " + remark.subject() + ": " + remark.text()));
        }
    }
}
