package io.duckula.common.spec;

import io.duckula.common.secret.Secret;
import io.duckula.plugin.receiver.ReceiverPlugin.Payload;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job's message format: the name of a serializer plugin, and the settings that it judges. */
public record SerializerChoice(String name, Map<String, Secret> settings) implements PluginSettings {
    /** What a job uses if its receiver takes only messages and it names no format. */
    public static final SerializerChoice DEFAULT = new SerializerChoice("protobuf3", Map.of());

    /** The format in which a receiver gets a job's changes, given the one that the job names; null for none. */
    public static @Nullable SerializerChoice sentTo(Payload payload, @Nullable SerializerChoice named) {
        return switch (payload) {
            case CHANGES -> null;
            case MESSAGES -> named == null ? DEFAULT : named;
            case EITHER -> named;
        };
    }

    /** Reads the member {@code serializer}: a name, or a mapping of {@code name} and options. */
    static @Nullable SerializerChoice read(FieldReader job) {
        return read(job, "serializer");
    }

    /** Reads a member that has the form of {@code serializer}. */
    static @Nullable SerializerChoice read(FieldReader job, String member) {
        if (job.isMapping(member)) {
            FieldReader members = job.mapping(member);
            return new SerializerChoice(pluginName(members.required("name")), members.rest(List.of()));
        }
        return job.optional(member, name -> new SerializerChoice(pluginName(name), Map.of()));
    }

    /** The original duckula spells protobuf with a double f, and calls its keys-only format pb3ide. */
    private static String pluginName(String written) {
        String name = written.toLowerCase(Locale.ROOT);
        return name.equals("pb3ide") ? "protobuf3-keys" : name.replaceFirst("^protobuff(?=[23]$)", "protobuf");
    }
}
