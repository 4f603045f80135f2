package io.duckula.engine;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.common.plugin.PluginLibraries;
import io.duckula.common.plugin.PluginLocation;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.PluginSpec;
import io.duckula.common.spec.Spec;
import io.duckula.common.spec.SpecKey;
import io.duckula.engine.code.OperationCodes;
import io.duckula.engine.config.EngineContext;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plugins' files on this machine: uploading and removing them. */
public final class PluginFiles {
    /** The most that one upload may hold, once unpacked. */
    public static final long MAX_BYTES = 256L << 20;

    private static final Logger LOG = LoggerFactory.getLogger(PluginFiles.class);

    /** Marks a folder as made by an upload. No other is ever replaced or removed. */
    private static final String UPLOADED = ".uploaded";

    private static final Object SWAP = new Object();

    private final EngineContext engine;

    PluginFiles(EngineContext engine) {
        this.engine = engine;
    }

    /**
     * Stores a jar, tar or tar.gz as {@code DUCKULA_DATA/plugins/ID} and registers it, in place of an earlier upload.
     * This loads the plugin, and so runs its code in this process. The caller closes the stream.
     *
     * @throws InvalidInputException if the upload is no usable plugin, or lacks something that specs use; nothing has
     *     then changed
     */
    public Apply.Result upload(String id, InputStream content) {
        Path target = folderOf(new SpecKey(Kind.PLUGIN, id));
        Path work = null;
        try {
            // The leading dot hides it from jobs, and its place lets it be renamed.
            work = Files.createTempDirectory(Files.createDirectories(target.getParent()), ".upload");
            Path staged = new PluginArchive(Files.createDirectory(work.resolve(id)), MAX_BYTES).unpack(content);
            Files.writeString(staged.resolve(UPLOADED), "");
            synchronized (SWAP) {
                requireUsable(id, staged, target);
                PluginLibraries.missingIn(staged).ifPresent(missing -> {
                    throw new InvalidInputException(
                            "The plugin needs the class " + missing + ", which the upload lacks.",
                            "Upload it with its libraries, packed as with `tar czf plugin.tar.gz *.jar lib`.");
                });
                return swapAndRegister(id, staged, target, work.resolve(".previous"));
            }
        } catch (IOException e) {
            throw new FatalException(
                    OperationCodes.FILE_NOT_WRITTEN,
                    "Cannot store the plugin in " + target + ": " + e + ".",
                    "Check that the folder can be written and has room.",
                    e);
        } finally {
            remove(work);
        }
    }

    /** Left in place after its spec has gone, an upload would go on being loaded as a dropped-in plugin. */
    void removeUpload(SpecKey key) {
        synchronized (SWAP) {
            if (Files.exists(folderOf(key).resolve(UPLOADED))) {
                remove(folderOf(key));
            }
        }
    }

    private Path folderOf(SpecKey key) {
        return engine.installation().data().resolve("plugins").resolve(key.id());
    }

    private void requireUsable(String id, Path staged, Path target) {
        for (Path taken : List.of(target, target.resolveSibling(id + ".jar"))) {
            if (Files.exists(taken) && !Files.exists(taken.resolve(UPLOADED))) {
                throw new InvalidInputException(
                        taken + " exists, and was not uploaded.", "Remove it, or choose another id.");
            }
        }
        List<PluginSpec> proposed = new ArrayList<>(engine.specs().readable(PluginSpec.class));
        proposed.removeIf(spec -> spec.id().equals(id));
        proposed.add(new PluginSpec(id, staged, null, null));
        List<Finding> errors = PluginChecks.refuseChange(
                id,
                engine.plugins(),
                engine.plugins().registering(proposed),
                engine.specs().readable(Spec.class));
        if (!errors.isEmpty()) {
            Finding first = errors.get(0);
            throw new InvalidInputException(
                    first.message().replace(staged.toString(), target.toString()), first.cure());
        }
    }

    private Apply.Result swapAndRegister(String id, Path staged, Path target, Path previous) throws IOException {
        boolean replaces = Files.exists(target);
        if (replaces) {
            Files.move(target, previous);
        }
        try {
            Files.move(staged, target);
            return new Apply(engine, true).run(List.of(new SpecText("upload", specText(id, target))), false);
        } catch (IOException | RuntimeException failure) {
            remove(target);
            if (replaces) {
                Files.move(previous, target);
            }
            throw failure;
        }
    }

    /** JSON, which is YAML too, so that the remark stays text. */
    private String specText(String id, Path folder) {
        ObjectNode spec = JsonNodeFactory.instance.objectNode();
        spec.put("kind", Kind.PLUGIN.label())
                .put("id", id)
                .put("path", "plugins/" + id)
                .put("build", PluginLocation.buildOf(folder));
        engine.specs().readable(PluginSpec.class).stream()
                .filter(stored -> stored.id().equals(id) && stored.remark() != null)
                .forEach(stored -> spec.put("remark", stored.remark()));
        return spec.toString();
    }

    private static void remove(@Nullable Path folder) {
        try {
            if (folder != null && Files.exists(folder)) {
                PathUtils.deleteDirectory(folder);
            }
        } catch (IOException e) {
            LOG.warn("Cannot remove {}: {}. Remove it yourself.", folder, e.toString());
        }
    }
}
