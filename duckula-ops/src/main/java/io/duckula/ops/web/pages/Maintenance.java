package io.duckula.ops.web.pages;

import io.duckula.ops.console.BackupDownload;
import io.duckula.ops.monitor.BackgroundRun;
import io.duckula.ops.monitor.BackgroundRuns;
import io.duckula.ops.web.base.Editing;
import io.duckula.plugin.DuckulaException;
import java.io.IOException;
import java.util.List;
import org.apache.tapestry5.EventContext;

/** The backup, the rotation of the secret key, and the test of the alerts. */
public class Maintenance extends Editing {
    void onActivate(EventContext context) {
        requireEmpty(context);
    }

    /** True tells Tapestry that the request is answered. */
    boolean onBackup() throws IOException {
        try {
            audit("downloaded a backup");
            BackupDownload.send(engine(), response());
            return true;
        } catch (DuckulaException failure) {
            tellFailure("backup", failure);
            return false;
        }
    }

    void onTestWebhook() {
        attempt("test alert", () -> {
            services().settings().testWebhook();
            return messages().get("tested");
        });
    }

    public boolean isWebhookSet() {
        return services().settings().get("webhook.url") != null;
    }

    void onRotateKey() {
        attempt("begin to rotate the secret key", () -> {
            services().runs().rotateKey();
            return "";
        });
    }

    public List<BackgroundRun> getRotations() {
        return services().runs().all().stream()
                .filter(run -> run.subject().equals(BackgroundRuns.SECRET_KEY))
                .limit(1)
                .toList();
    }
}
