package io.duckula.engine;

import io.duckula.common.plugin.InstalledPlugin;
import io.duckula.common.plugin.PluginLocation;
import io.duckula.common.plugin.PluginName;
import io.duckula.common.plugin.PluginName.Role;
import io.duckula.common.plugin.Plugins;
import io.duckula.common.spec.ConsumerSpec;
import io.duckula.common.spec.DumpSpec;
import io.duckula.common.spec.MiddlewareSpec;
import io.duckula.common.spec.PluginChoice;
import io.duckula.common.spec.SerializerChoice;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.TaskSpec;
import io.duckula.plugin.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges registered plugins. Specs name what a plugin provides and not its id, so who uses one is known only by loading
 * it.
 */
final class PluginChecks {
    private PluginChecks() {}

    /** What a registered plugin provides on this machine, and its faults. */
    static List<Finding> describe(String id, Plugins plugins) {
        List<Finding> findings = new ArrayList<>();
        registered(id, plugins.installed()).ifPresent(plugin -> {
            plugin.provides()
                    .forEach(name -> findings.add(Finding.ok(plugin.place().path() + " holds the " + name + ".")));
            findings.addAll(plugin.faults());
        });
        return findings;
    }

    /** Why a plugin cannot become what it is in {@code after}: it is faulty, or loses something that a spec uses. */
    static List<Finding> refuseChange(String id, Plugins before, Plugins after, List<Spec> specs) {
        List<InstalledPlugin> next = after.installed();
        List<Finding> faults = registered(id, next).map(InstalledPlugin::faults).orElse(List.of());
        if (!faults.isEmpty()) {
            return faults;
        }
        Set<PluginName> kept = provided(next);
        return before.installed().stream()
                .filter(plugin -> plugin.place().name().equals(id)
                        || plugin.place().name().equals(id + ".jar"))
                .flatMap(plugin -> plugin.provides().stream())
                .filter(name -> !kept.contains(name))
                .filter(name -> !users(specs, name::equals).isEmpty())
                .map(name -> Finding.error(
                        "The plugin would no longer hold the " + name + ", which is used by "
                                + String.join(", ", users(specs, name::equals)) + ".",
                        "Change those specs first, or register the new build under another id."))
                .toList();
    }

    /** The specs that need a registered plugin. One that cannot be loaded here may hold whatever no other does. */
    static List<String> users(String id, Plugins plugins, List<Spec> specs) {
        List<InstalledPlugin> others = new ArrayList<>(plugins.installed());
        InstalledPlugin plugin = registered(id, others).orElse(null);
        if (plugin == null) {
            return List.of();
        }
        others.remove(plugin);
        Set<PluginName> elsewhere = provided(others);
        return users(
                specs,
                name -> !elsewhere.contains(name)
                        && (plugin.provides().isEmpty() || plugin.provides().contains(name)));
    }

    private static List<String> users(List<Spec> specs, Predicate<PluginName> wanted) {
        return specs.stream()
                .filter(spec -> namedBy(spec).anyMatch(wanted))
                .map(spec -> spec.key().toString())
                .toList();
    }

    private static Stream<PluginName> namedBy(Spec spec) {
        if (spec instanceof MiddlewareSpec middleware) {
            return Stream.of(new PluginName(Role.RECEIVER, middleware.type()));
        }
        if (spec instanceof TaskSpec task) {
            return ofJob(task.plugins(), task.serializer());
        }
        if (spec instanceof ConsumerSpec consumer) {
            return ofJob(consumer.plugins(), consumer.serializer(), consumer.targetSerializer());
        }
        return spec instanceof DumpSpec dump ? ofJob(dump.plugins(), dump.serializer()) : Stream.empty();
    }

    private static Stream<PluginName> ofJob(List<PluginChoice> business, @Nullable SerializerChoice... formats) {
        return Stream.concat(
                business.stream().map(choice -> new PluginName(Role.BUSINESS, choice.name())),
                Stream.of(formats)
                        .filter(Objects::nonNull)
                        .map(choice -> new PluginName(Role.SERIALIZER, choice.name())));
    }

    private static Optional<InstalledPlugin> registered(String id, List<InstalledPlugin> installed) {
        return installed.stream()
                .filter(plugin -> plugin.place().source() == PluginLocation.Source.REGISTERED
                        && plugin.place().name().equals(id))
                .findFirst();
    }

    private static Set<PluginName> provided(List<InstalledPlugin> installed) {
        return installed.stream().flatMap(plugin -> plugin.provides().stream()).collect(Collectors.toSet());
    }
}
