package io.duckula.released;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.AccessModifier;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.Modifier;

/** The public classes of one module, which japicmp compares with those of an earlier release. */
final class ApiJar {
    /** What protoc generates changes with protoc. The message fixtures hold the schemas still. */
    private static final String GENERATED = "io/duckula/client/protobuf/";

    private final SortedMap<String, byte[]> classFiles;

    /** A change to one class. */
    interface Edit {
        void apply(CtClass type) throws Exception;
    }

    private ApiJar(Map<String, byte[]> classFiles) {
        this.classFiles = new TreeMap<>(classFiles);
    }

    /** The module that has this class, as it is built now. */
    static ApiJar of(Class<?> member) throws IOException, URISyntaxException {
        Path location = Path.of(
                member.getProtectionDomain().getCodeSource().getLocation().toURI());
        if (Files.isDirectory(location)) {
            return under(location);
        }
        try (FileSystem jar = FileSystems.newFileSystem(location)) {
            return under(jar.getPath("/"));
        }
    }

    private static ApiJar under(Path root) throws IOException {
        Map<String, byte[]> classFiles = new TreeMap<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.toList()) {
                String name = root.relativize(file).toString();
                if (name.endsWith(".class") && !name.startsWith(GENERATED)) {
                    classFiles.put(name, Files.readAllBytes(file));
                }
            }
        }
        for (String name : List.copyOf(classFiles.keySet())) {
            if (!Modifier.isPublic(load(classFiles.get(name)).getModifiers())) {
                classFiles.remove(name);
            }
        }
        classFiles.keySet().removeIf(name -> !classFiles.containsKey(name.replaceFirst("\\$.*", ".class")));
        return new ApiJar(classFiles);
    }

    ApiJar edited(Class<?> type, Edit edit) throws Exception {
        String name = type.getName().replace('.', '/') + ".class";
        CtClass editable = load(classFiles.get(name));
        edit.apply(editable);
        ApiJar copy = new ApiJar(classFiles);
        copy.classFiles.put(name, editable.toBytecode());
        return copy;
    }

    private static CtClass load(byte[] classFile) throws IOException {
        return new ClassPool(true).makeClass(new ByteArrayInputStream(classFile));
    }

    /** Equal classes give equal bytes. */
    byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> file : classFiles.entrySet()) {
                ZipEntry entry = new ZipEntry(file.getKey());
                entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
                zip.putNextEntry(entry);
                zip.write(file.getValue());
            }
        }
        return bytes.toByteArray();
    }

    /** What would keep code that was written for the earlier jar from compiling or from running with this one. */
    List<String> breaksSince(byte[] earlier) throws IOException {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.setNoAnnotations(true);
        List<String> breaks = new ArrayList<>();
        for (JApiClass type : new JarArchiveComparator(options)
                .compare(new JApiCmpArchive(earlier, "1", "earlier"), new JApiCmpArchive(toBytes(), "2", "now"))) {
            String name = type.getFullyQualifiedName();
            collect(name, type, breaks);
            collect(name, type.getSuperclass(), breaks);
            type.getInterfaces().forEach(parent -> collect(name, parent, breaks));
            type.getConstructors().forEach(constructor -> collect(name + ".<init>", constructor, breaks));
            type.getMethods().forEach(method -> collect(name + "." + method.getName(), method, breaks));
            type.getFields().forEach(field -> collect(name + "." + field.getName(), field, breaks));
        }
        return breaks;
    }

    private static void collect(String name, JApiCompatibility element, List<String> breaks) {
        element.getCompatibilityChanges().stream()
                .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                .forEach(change -> breaks.add(name + ": " + change.getType()));
    }
}
