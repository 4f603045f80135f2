package io.duckula.common.plugin;

import io.duckula.common.plugin.PluginScan.Found;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Plugin;
import io.duckula.plugin.business.BusinessPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The plugins at hand, by kind and name. Immutable; its class loaders last as long as the process.
 *
 * <p>A plugin that is broken, too new or installed twice fails only the look-ups that ask for it.
 */
public final class Plugins {
    private static final Logger LOG = LoggerFactory.getLogger(Plugins.class);

    private final PluginScan scan;

    private Plugins(PluginScan scan) {
        this.scan = scan;
    }

    /** Loads each jar and each sub-folder of these folders with a class loader of its own. Missing folders are empty. */
    public static Plugins load(List<Path> folders) {
        PluginScan scan = PluginScan.of(folders);
        scan.faults().forEach(fault -> LOG.warn("{} Repair or remove it; other plugins are not affected.", fault));
        return new Plugins(scan);
    }

    /** These plugins and no others, for a host that has them on its own class path. */
    public static Plugins of(Plugin... plugins) {
        List<Found> found = Arrays.stream(plugins)
                .map(plugin -> Found.of(plugin, plugin.getClass().getName()))
                .toList();
        return new Plugins(new PluginScan(found, List.of()));
    }

    /**
     * The receiver for a middleware's {@code type}.
     *
     * @throws InvalidInputException unless exactly one usable receiver has this name
     */
    public ReceiverPlugin receiver(String name) {
        return find(ReceiverPlugin.class, "receiver", name);
    }

    /**
     * The serializer for a format.
     *
     * @throws InvalidInputException unless exactly one usable serializer has this name
     */
    public SerializerPlugin serializer(String name) {
        return find(SerializerPlugin.class, "serializer", name);
    }

    /**
     * The business plugin for a filter's {@code kind}.
     *
     * @throws InvalidInputException unless exactly one usable business plugin has this name
     */
    public BusinessPlugin business(String name) {
        return find(BusinessPlugin.class, "business plugin", name);
    }

    private <T extends Plugin> T find(Class<T> type, String kind, String name) {
        List<Found> ofKind = scan.found().stream()
                .filter(each -> type.isInstance(each.plugin()))
                .toList();
        List<Found> named =
                ofKind.stream().filter(each -> each.name().equals(name)).toList();
        if (named.isEmpty()) {
            throw unknown(kind, name, ofKind);
        }
        if (named.size() > 1) {
            String origins = named.stream().map(Found::origin).collect(Collectors.joining(" and "));
            throw new InvalidInputException(
                    "The %s '%s' is installed more than once: in %s.".formatted(kind, name, origins),
                    "Remove all but one.");
        }
        Found only = named.get(0);
        if (only.apiVersion() > Plugin.API_VERSION) {
            throw new InvalidInputException(
                    "The %s '%s' in %s needs plugin API version %s, and this duckula has version %s."
                            .formatted(kind, name, only.origin(), only.apiVersion(), Plugin.API_VERSION),
                    "Upgrade duckula, or use a build of the plugin for this version.");
        }
        return type.cast(only.plugin());
    }

    private InvalidInputException unknown(String kind, String name, List<Found> ofKind) {
        StringJoiner problem = new StringJoiner(" ").add("There is no %s named '%s'.".formatted(kind, name));
        scan.faults().forEach(problem::add);
        String install = scan.faults().isEmpty()
                ? "its plugin into the plugins folder of DUCKULA_DATA."
                : "a working build of its plugin into the plugins folder of DUCKULA_DATA.";
        String names = ofKind.stream().map(Found::name).distinct().sorted().collect(Collectors.joining(", "));
        return new InvalidInputException(
                problem.toString(), names.isEmpty() ? "Put " + install : "Use one of " + names + ", or put " + install);
    }
}
