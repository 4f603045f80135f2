package io.duckula.common.fence;

import io.duckula.common.zk.StoredJson;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The owners of a job that may still have sessions at its target, in their stored form. An owner is one run of one
 * process, or for a consumer one assignment of partitions. It leaves the list once a later owner has ended its sessions.
 */
public record OwnerList(List<Owner> owners) {
    public static final OwnerList EMPTY = new OwnerList(List.of());

    private static final StoredJson<OwnerList> FORM = new StoredJson<>(OwnerList.class, 1);

    /**
     * One owner.
     *
     * @param process the lock node of its process
     * @param partitions those of a consumer's topic whose changes it may write
     * @param sessions the names under which the target knows its connections
     */
    public record Owner(long epoch, String process, List<Integer> partitions, List<String> sessions, boolean revoked) {
        Owner revoke() {
            return new Owner(epoch, process, List.of(), sessions, true);
        }

        Owner holding(Collection<Integer> held) {
            return new Owner(epoch, process, held.stream().sorted().toList(), sessions, revoked);
        }

        Owner with(String session) {
            return new Owner(
                    epoch,
                    process,
                    partitions,
                    Stream.concat(sessions.stream(), Stream.of(session))
                            .distinct()
                            .toList(),
                    revoked);
        }
    }

    public static OwnerList read(byte @Nullable [] stored, String job) {
        return stored == null ? EMPTY : FORM.read(stored, "the owners of " + job);
    }

    public byte[] toBytes() {
        return FORM.write(this);
    }

    /** The owner with this epoch, unless it was revoked. */
    Optional<Owner> current(long epoch) {
        return owners.stream()
                .filter(owner -> owner.epoch == epoch && !owner.revoked)
                .findFirst();
    }

    /** Those whose sessions must be ended before anyone writes. */
    public List<Owner> revoked() {
        return owners.stream().filter(Owner::revoked).toList();
    }

    /** Revokes some owners. One that never registered a session needs no entry, since it can no longer be confirmed. */
    public OwnerList revoke(Predicate<Owner> which) {
        return new OwnerList(owners.stream()
                .map(owner -> which.test(owner) ? owner.revoke() : owner)
                .filter(owner -> !owner.revoked || !owner.sessions.isEmpty())
                .toList());
    }

    /** Adds an owner, in place of any with its epoch. */
    public OwnerList with(Owner added) {
        return new OwnerList(
                Stream.concat(without(owner -> owner.epoch == added.epoch).owners.stream(), Stream.of(added))
                        .toList());
    }

    public OwnerList without(Predicate<Owner> which) {
        return new OwnerList(owners.stream().filter(which.negate()).toList());
    }
}
