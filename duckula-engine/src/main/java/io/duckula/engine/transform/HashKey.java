package io.duckula.engine.transform;

import io.duckula.common.secret.Secret;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.StoredJson;
import io.duckula.common.zk.ZooKeeperSession;
import java.util.function.Supplier;

/**
 * The key of the mask {@code hash}, of which an installation has one. It is derived from the secret key, so it comes back if
 * ZooKeeper is lost. It is also stored, encrypted, so that a machine with another secret key fails in place of sending other
 * hashes.
 */
public record HashKey(SpecStore specs) implements Supplier<String> {
    private static final StoredJson<Stored> FORM = new StoredJson<>(Stored.class, 1);

    record Stored(String key) {}

    @Override
    public String get() {
        ZooKeeperSession session = specs.session();
        String path = session.layout().hashKey();
        byte[] stored = session.read(path);
        if (stored != null) {
            return secret(FORM.read(stored, "the key of the mask hash").key()).resolve();
        }
        byte[] sealed = FORM.write(
                new Stored(secret(specs.secrets().derive("mask hash")).sealed()));
        session.compareAndSet("store the key of the mask hash", path, ZooKeeperSession.ABSENT, sealed);
        return get();
    }

    private Secret secret(String text) {
        return new Secret("key", text, "the mask hash", specs.secrets());
    }
}
