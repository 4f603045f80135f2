package io.duckula.e2e.api;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.tapestry5.annotations.OnEvent;

/** Finds the console's pages and events by their classes, so that the tests cover those that are added later. */
final class Pages {
    private static final String PAGES = "io.duckula.ops.web.pages";
    private static final Pattern HANDLER = Pattern.compile("on([A-Z]\\w*?)(?:From([A-Z]\\w*))?");

    private Pages() {}

    /** The path of each page, without a slash in front. */
    static List<String> all() {
        return classes(PAGES).map(Pages::path).toList();
    }

    /** The path of each event of each page: those that it handles, and those of any component that it might hold. */
    static List<String> events() {
        List<String> ofComponents = classes("io.duckula.ops.web.components")
                .flatMap(component -> events(component).map(event -> "." + component.getSimpleName() + event))
                .toList();
        return classes(PAGES)
                .flatMap(page -> Stream.of(Stream.of(":action"), events(page), ofComponents.stream())
                        .flatMap(events -> events)
                        .map(event -> path(page) + event.toLowerCase(Locale.ROOT)))
                .distinct()
                .toList();
    }

    private static Stream<String> events(Class<?> type) {
        return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .flatMap(each -> Stream.of(each.getDeclaredMethods()))
                .flatMap(method -> event(method).stream());
    }

    private static Optional<String> event(Method method) {
        OnEvent declared = method.getAnnotation(OnEvent.class);
        Matcher named = HANDLER.matcher(method.getName());
        if (declared != null) {
            return Optional.of(event(declared.component(), declared.value()));
        }
        return named.matches()
                ? Optional.of(event(Objects.toString(named.group(2), ""), named.group(1)))
                : Optional.empty();
    }

    private static String event(String component, String name) {
        return (component.isEmpty() ? "" : "." + component) + ":" + name;
    }

    private static String path(Class<?> page) {
        return page.getName().substring(PAGES.length() + 1).replace('.', '/').toLowerCase(Locale.ROOT);
    }

    private static Stream<Class<?>> classes(String inPackage) {
        return new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS).importPackages(inPackage).stream()
                        .filter(JavaClass::isTopLevelClass)
                        .<Class<?>>map(JavaClass::reflect)
                        .filter(type ->
                                Modifier.isPublic(type.getModifiers()) && !Modifier.isAbstract(type.getModifiers()));
    }
}
