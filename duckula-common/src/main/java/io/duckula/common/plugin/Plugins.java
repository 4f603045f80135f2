package io.duckula.common.plugin;

import io.duckula.common.Installation;
import io.duckula.common.plugin.PluginName.Role;
import io.duckula.common.plugin.PluginScan.Found;
import io.duckula.common.spec.PluginSpec;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.text.UserInput;
import io.duckula.plugin.Code;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.Plugin;
import io.duckula.plugin.business.BusinessPlugin;
import io.duckula.plugin.receiver.ReceiverPlugin;
import io.duckula.plugin.serializer.SerializerPlugin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The plugins at hand, by role and name. Safe from any thread. Each look-up sees the files and specs as they are then,
 * so a console needs no restart for a new plugin; it is therefore too slow to repeat for each change.
 *
 * <p>A plugin that is broken, too new or installed twice fails only the look-ups that ask for it.
 */
public final class Plugins {
    private static final Code UNUSABLE = Code.of("plugin-unusable");
    /** One for the process, so that a console which asks on every request has one class loader for each plugin. */
    private static final ScanCache CACHE = new ScanCache();

    private final Function<List<PluginSpec>, Map<PluginLocation, PluginScan>> scanner;
    private final Supplier<List<PluginSpec>> registered;

    private Plugins(
            Function<List<PluginSpec>, Map<PluginLocation, PluginScan>> scanner,
            Supplier<List<PluginSpec>> registered) {
        this.scanner = scanner;
        this.registered = registered;
    }

    /** The built-in plugins, those dropped into the data folder, and those that specs register. */
    public static Plugins load(Installation installation, SpecStore specs) {
        return new Plugins(load(installation.plugins()).scanner, () -> specs.readable(PluginSpec.class));
    }

    /**
     * Each jar and each sub-folder of these folders, with a class loader of its own, for a command without ZooKeeper.
     * Missing folders are empty.
     */
    public static Plugins load(List<Path> folders) {
        return new Plugins(
                specs -> {
                    Map<PluginLocation, PluginScan> scans = new LinkedHashMap<>();
                    PluginLocation.all(folders, specs).forEach(place -> scans.put(place, CACHE.scan(place)));
                    return scans;
                },
                List::of);
    }

    /** These plugins and no others, for a host that has them on its own class path. */
    public static Plugins of(Plugin... plugins) {
        List<Found> found = Arrays.stream(plugins)
                .flatMap(plugin -> Found.of(plugin, plugin.getClass().getName()).stream())
                .toList();
        PluginLocation place = new PluginLocation("class path", Path.of(""), PluginLocation.Source.BUILT_IN, null);
        return new Plugins(specs -> Map.of(place, new PluginScan(found, null)), List::of);
    }

    /** The plugins as they would be if exactly these were registered. */
    public Plugins registering(List<PluginSpec> specs) {
        return new Plugins(scanner, () -> specs);
    }

    /**
     * The receiver for a middleware's {@code type}.
     *
     * @throws InvalidInputException unless exactly one usable receiver has this name
     */
    public ReceiverPlugin receiver(String name) {
        return (ReceiverPlugin) find(new PluginName(Role.RECEIVER, name), scan().values());
    }

    /**
     * The serializer for a format.
     *
     * @throws InvalidInputException unless exactly one usable serializer has this name
     */
    public SerializerPlugin serializer(String name) {
        return (SerializerPlugin) find(new PluginName(Role.SERIALIZER, name), scan().values());
    }

    /**
     * The business plugin that a job names.
     *
     * @throws InvalidInputException unless exactly one usable business plugin has this name
     */
    public BusinessPlugin business(String name) {
        return (BusinessPlugin) find(new PluginName(Role.BUSINESS, name), scan().values());
    }

    /** The items that plugins of this name declare, as a rule has them. */
    public List<String> ruleItems(String plugin) {
        Collection<PluginScan> scans = scan().values();
        return scans.stream()
                .flatMap(scan -> scan.found().stream())
                .map(Found::name)
                .filter(name -> UserInput.fold(name.name()).equals(plugin))
                .flatMap(name -> find(name, scans).ruleItems().stream())
                .map(item -> plugin + "." + UserInput.fold(item))
                .distinct()
                .toList();
    }

    /** Every jar and folder, with what it provides and what is wrong with it. */
    public List<InstalledPlugin> installed() {
        Map<PluginLocation, PluginScan> scans = scan();
        List<InstalledPlugin> installed = new ArrayList<>();
        scans.forEach((place, scan) -> {
            List<PluginName> names =
                    scan.found().stream().map(Found::name).distinct().toList();
            List<Finding> faults = new ArrayList<>();
            if (scan.fault() != null) {
                faults.add(Finding.error(UNUSABLE, scan.fault(), cure(place)));
            }
            for (PluginName name : names) {
                try {
                    find(name, scans.values());
                } catch (InvalidInputException unusable) {
                    faults.add(Finding.error(unusable));
                }
            }
            installed.add(new InstalledPlugin(place, names, List.copyOf(faults)));
        });
        return List.copyOf(installed);
    }

    private Map<PluginLocation, PluginScan> scan() {
        return scanner.apply(registered.get());
    }

    private static String cure(PluginLocation place) {
        return Files.exists(place.path())
                ? "Replace it with a working build, with its libraries beside it or in lib."
                : "Put its jar or folder there, or correct the path. A relative path starts in DUCKULA_DATA.";
    }

    private static Plugin find(PluginName name, Collection<PluginScan> scans) {
        List<Found> named = scans.stream()
                .flatMap(scan -> scan.found().stream())
                .filter(each -> each.name().equals(name))
                .toList();
        if (named.isEmpty()) {
            throw unknown(name, scans);
        }
        if (named.size() > 1) {
            String origins = named.stream().map(Found::origin).collect(Collectors.joining(" and "));
            throw new InvalidInputException(
                    "The %s is installed more than once: in %s.".formatted(name, origins), "Remove all but one.");
        }
        Found only = named.get(0);
        if (only.apiVersion() < 1 || only.apiVersion() > Plugin.API_VERSION) {
            throw new InvalidInputException(
                    "The %s in %s needs plugin API version %s, and this duckula has version %s."
                            .formatted(name, only.origin(), only.apiVersion(), Plugin.API_VERSION),
                    only.apiVersion() < 1
                            ? "Have its apiVersion() return Plugin.API_VERSION."
                            : "Upgrade duckula, or use a build of the plugin for this version.");
        }
        return only.plugin();
    }

    private static InvalidInputException unknown(PluginName name, Collection<PluginScan> scans) {
        StringJoiner problem = new StringJoiner(" ")
                .add("There is no %s named '%s'.".formatted(name.role().label(), name.name()));
        List<String> faults =
                scans.stream().map(PluginScan::fault).filter(Objects::nonNull).toList();
        faults.forEach(problem::add);
        String install = faults.isEmpty()
                ? "its plugin into the plugins folder of DUCKULA_DATA."
                : "a working build of its plugin into the plugins folder of DUCKULA_DATA.";
        List<String> names = scans.stream()
                .flatMap(scan -> scan.found().stream())
                .map(Found::name)
                .filter(other -> other.role() == name.role())
                .map(PluginName::name)
                .distinct()
                .sorted()
                .toList();
        String nearest = UserInput.nearest(name.name(), names);
        return new InvalidInputException(
                problem.toString(),
                (nearest == null ? "" : "Did you mean '" + nearest + "'? ")
                        + (names.isEmpty() ? "Put " : "Use one of " + String.join(", ", names) + ", or put ")
                        + install);
    }
}
