package io.duckula.engine.repair;

import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.receiver.ReceiverPlugin;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Tells whether middlewares lead to one target, by what the servers say of themselves where the urls differ. One thread uses it. */
public final class SameTarget implements Predicate<MiddlewareSpec> {
    private final MiddlewareSpec own;
    private final ReceiverPlugin plugin;
    private final Map<String, Optional<String>> identities = new HashMap<>();

    public SameTarget(MiddlewareSpec own, ReceiverPlugin plugin) {
        this.own = own;
        this.plugin = plugin;
    }

    @Override
    public boolean test(MiddlewareSpec other) {
        if (other.isSameTarget(own) || !other.type().equals(own.type())) {
            return other.type().equals(own.type());
        }
        Optional<String> identity =
                identities.computeIfAbsent(own.id(), unused -> Optional.ofNullable(plugin.identify(own.options())));
        return identity.isPresent()
                && identity.equals(identities.computeIfAbsent(other.id(), unused -> identifyIfAble(other)));
    }

    /** The own target has just answered, so one that does not is taken to be another. */
    private Optional<String> identifyIfAble(MiddlewareSpec other) {
        try {
            return Optional.ofNullable(plugin.identify(other.options()));
        } catch (DuckulaException unreachable) {
            return Optional.empty();
        }
    }
}
