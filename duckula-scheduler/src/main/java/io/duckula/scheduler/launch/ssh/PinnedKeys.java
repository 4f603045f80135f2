package io.duckula.scheduler.launch.ssh;

import com.jcraft.jsch.HostKeyRepository;
import com.jcraft.jsch.UserInfo;
import io.duckula.common.spec.HostKey;
import io.duckula.plugin.FatalException;
import io.duckula.scheduler.launch.LaunchCodes;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets JSch accept a host by the keys in its spec alone, and remembers what it offered instead. */
final class PinnedKeys implements HostKeyRepository {
    private final List<HostKey> pinned;
    private volatile @Nullable HostKey refused;

    PinnedKeys(List<HostKey> pinned) {
        this.pinned = pinned;
    }

    /** Puts the algorithms of the pinned keys first, since a host with several keys shows the one that is asked for. */
    String prefer(String algorithms) {
        List<String> all = List.of(algorithms.split(","));
        return Stream.concat(all.stream().filter(this::isPinned), all.stream())
                .distinct()
                .collect(Collectors.joining(","));
    }

    private boolean isPinned(String algorithm) {
        String type = algorithm.matches("rsa-sha2-\\d+") ? "ssh-rsa" : algorithm;
        return pinned.stream().anyMatch(key -> key.type().equals(type));
    }

    /**
     * Throws if a key was refused.
     *
     * @param host as the operator knows it
     * @param place where in the spec the key belongs
     */
    void throwIfRefused(String host, String place) {
        HostKey offered = refused;
        if (offered == null) {
            return;
        }
        String problem = pinned.isEmpty()
                ? "The key of " + host + " is not pinned. It shows " + offered.fingerprint() + "."
                : "The key of " + host + " has changed: it shows " + offered.fingerprint() + ", not "
                        + pinned.stream().map(HostKey::fingerprint).collect(Collectors.joining(" or "))
                        + ". It was reinstalled, or another machine answers in its place.";
        throw new FatalException(
                LaunchCodes.HOST_KEY,
                problem,
                "If 'ssh-keygen -lf' prints that for one of /etc/ssh/ssh_host_*.pub on the machine itself, put this in "
                        + place + ": hostKey: " + offered);
    }

    @Override
    public int check(String host, byte[] key) {
        HostKey offered = HostKey.of(key);
        if (pinned.contains(offered)) {
            return OK;
        }
        refused = offered;
        return NOT_INCLUDED;
    }

    @Override
    public void add(com.jcraft.jsch.HostKey key, UserInfo user) {
        throw new UnsupportedOperationException("Keys are pinned in specs.");
    }

    @Override
    public void remove(String host, String type) {
        throw new UnsupportedOperationException("Keys are pinned in specs.");
    }

    @Override
    public void remove(String host, String type, byte[] key) {
        remove(host, type);
    }

    @Override
    public String getKnownHostsRepositoryID() {
        return "the spec";
    }

    @Override
    public com.jcraft.jsch.HostKey[] getHostKey() {
        return new com.jcraft.jsch.HostKey[0];
    }

    @Override
    public com.jcraft.jsch.HostKey[] getHostKey(String host, String type) {
        return getHostKey();
    }
}
