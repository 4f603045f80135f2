package io.duckula.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.Backoff;
import io.duckula.common.Installation;
import io.duckula.common.secret.SecretCodes;
import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.KeyHandover;
import io.duckula.common.zk.LockHolders.Holder;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.plugin.InvalidInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.curator.utils.ZKPaths;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the secret key while jobs run. Nothing changes until every console and job has the next key too, and from then on each
 * step leaves all of them able to work. So a rotation that is cut short is finished by running it again.
 */
public final class KeyRotation {
    /** A process looks for a next key each second. */
    private static final Duration NOTICE = Duration.ofSeconds(5);

    private final SpecStore specs;
    private final ZooKeeperSession session;
    private final Secrets secrets;
    private final Fleet fleet;
    private final KeyHandover handover;
    private final Backoff polls = new Backoff(Duration.ofMillis(100), Duration.ofMillis(500));

    public KeyRotation(SpecStore specs, Installation installation) {
        this.specs = specs;
        this.session = specs.session();
        this.secrets = specs.secrets();
        this.fleet = new Fleet(specs, installation);
        this.handover = new KeyHandover(session, secrets);
    }

    /** Returns a line for each thing done. {@code limit} bounds each wait for a process. */
    public List<String> run(Duration limit) {
        String former = secrets.keyId();
        String next = secrets.prepareNextKey();
        List<String> report = new ArrayList<>(spread(next, limit));
        convert(next);
        handover.name(next);
        polls.await(() -> handover.isAdopted(next), limit);
        // Until they had adopted it, the processes wrote with the former key.
        convert(next);
        secrets.adopt(next);
        report.add("The key " + next + " has replaced " + former + ". Earlier backups still need the former one.");
        report.add(
                "Give the new key to every other machine, and to the variable DUCKULA_SECRET_KEY wherever that is set.");
        return report;
    }

    /** A job on another machine gets its keys from the leading console when it is launched. */
    private List<String> spread(String next, Duration limit) {
        polls.await(() -> handover.lacking(next).isEmpty(), NOTICE);
        Map<String, SpecKey> scheduled = new HashMap<>();
        fleet.plans().forEach((job, plan) -> {
            if (plan.started() && plan.server() != null) {
                scheduled.put(session.layout().lock(job.kind().label(), job.id()), job);
            }
        });
        Function<Holder, @Nullable SpecKey> jobOf =
                holder -> scheduled.get(ZKPaths.getPathAndNode(holder.path()).getPath());
        List<Holder> lacking = handover.lacking(next);
        refuse(
                next,
                lacking.stream().filter(holder -> jobOf.apply(holder) == null).toList());
        List<String> report = new ArrayList<>();
        for (SpecKey job :
                lacking.stream().map(jobOf).filter(Objects::nonNull).distinct().toList()) {
            fleet.restartAndWait(job, limit);
            report.add("Restarted " + job + " with both keys.");
        }
        polls.await(() -> handover.lacking(next).isEmpty(), NOTICE);
        refuse(next, handover.lacking(next));
        return report;
    }

    private static void refuse(String next, List<Holder> lacking) {
        if (!lacking.isEmpty()) {
            throw new InvalidInputException(
                    SecretCodes.NEXT_KEY_MISSING,
                    "Nothing was changed, because the next key, " + next + ", has not reached "
                            + lacking.stream().map(Holder::description).collect(Collectors.joining(", ")) + ".",
                    "Copy DUCKULA_DATA/secret.key.next there, or restart it with that text in DUCKULA_NEXT_SECRET_KEY. Then rotate again.");
        }
    }

    /** The secrets come first: if one of them cannot be read, the former key still lets its holder in to mend that. */
    private void convert(String key) {
        SpecStore.Snapshot stored;
        do {
            stored = specs.snapshot();
        } while (!saveReencrypted(stored, key));
        reencryptNode(session.layout().hashKey(), "key of the mask hash", key);
        for (SpecKey job : fleet.plans().keySet()) {
            String letters = session.layout().deadLetters(job.kind().label(), job.id());
            session.children(letters)
                    .forEach(name ->
                            reencryptNode(ZKPaths.makePath(letters, name), "secret record of a dead letter", key));
        }
        handover.moveLogin();
    }

    private boolean saveReencrypted(SpecStore.Snapshot stored, String key) {
        List<SpecDocument> changed = stored.documents().values().stream()
                .map(spec -> spec.mapTexts((field, text) -> secrets.reencrypt(text, field + " of " + spec.key(), key)))
                .filter(spec -> !spec.equals(stored.documents().get(spec.key())))
                .toList();
        return changed.isEmpty() || specs.save(stored, changed);
    }

    private void reencryptNode(String path, String what, String key) {
        session.update("encrypt " + path + " again", path, before -> {
            byte[] after = before == null
                    ? null
                    : secrets.reencrypt(new String(before, UTF_8), what, key).getBytes(UTF_8);
            return Arrays.equals(before, after) ? null : after;
        });
    }
}
