package io.duckula.common.spec;

import io.duckula.common.text.UserInput;
import io.duckula.plugin.InvalidInputException;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The kinds of spec, each after those that it may refer to. A kind's {@code read} method is its whole declaration: what
 * it asks of {@link FieldReader} is what gets accepted, checked, stored and printed.
 */
public enum Kind {
    SERVER(ServerSpec.class, ServerSpec::read),
    PLUGIN(PluginSpec.class, PluginSpec::read),
    INSTANCE(InstanceSpec.class, InstanceSpec::read),
    MIDDLEWARE(MiddlewareSpec.class, MiddlewareSpec::read),
    INDEX(IndexSpec.class, IndexSpec::read),
    TASK(TaskSpec.class, TaskSpec::read),
    CONSUMER(ConsumerSpec.class, ConsumerSpec::read),
    DUMP(DumpSpec.class, DumpSpec::read),
    OFFLINE(OfflineSpec.class, OfflineSpec::read);

    private final Class<? extends Spec> type;

    @SuppressWarnings("ImmutableEnumChecker") // References to static methods have no state.
    private final BiFunction<String, FieldReader, Spec> reader;

    Kind(Class<? extends Spec> type, BiFunction<String, FieldReader, Spec> reader) {
        this.type = type;
        this.reader = reader;
    }

    /**
     * The kind of this name, singular or plural, in any letter case.
     *
     * @throws InvalidInputException if there is none
     */
    public static Kind parse(String name) {
        String folded = UserInput.fold(name);
        for (Kind kind : values()) {
            if (folded.equals(kind.label()) || folded.equals(kind.label() + (kind == INDEX ? "es" : "s"))) {
                return kind;
            }
        }
        throw new InvalidInputException(
                "The kind " + UserInput.quote(name) + " is unknown.",
                UserInput.suggest(name, Stream.of(values()).map(Kind::label).toList()));
    }

    /** The kind whose specs have this type. */
    public static Kind of(Class<? extends Spec> type) {
        return Stream.of(values()).filter(kind -> kind.type == type).findFirst().orElseThrow();
    }

    /** The name that users write, and that ZooKeeper paths have. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Whether specs of this kind are {@link JobSpec}s. */
    public boolean isJob() {
        return isA(JobSpec.class);
    }

    boolean isA(Class<? extends Spec> wanted) {
        return wanted.isAssignableFrom(type);
    }

    Spec read(String id, FieldReader members) {
        return reader.apply(id, members);
    }

    @Override
    public String toString() {
        return label();
    }

    /** The kinds that can be run. */
    public static List<Kind> jobs() {
        return Stream.of(values()).filter(Kind::isJob).toList();
    }
}
