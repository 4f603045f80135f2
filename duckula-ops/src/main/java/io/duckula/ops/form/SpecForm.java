package io.duckula.ops.form;

import io.duckula.common.secret.Secrets;
import io.duckula.common.spec.InstanceSpec;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecDocument;
import io.duckula.common.spec.YamlTree;
import io.duckula.common.text.UserInput;
import io.duckula.ops.form.MemberValues.Entry;
import io.duckula.plugin.InvalidInputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the inputs of one spec's form hold, and what is wrong with them. It lasts for one request. */
public final class SpecForm {

    public static final String ID = "id";

    /** The input with the members that no field shows, as YAML. */
    public static final String OTHER = "other";

    /** Where faults go that belong to no input. */
    public static final String GENERAL = "";

    /** Ends the name of the checkbox that removes a stored secret. */
    public static final String CLEAR = ".clear";

    /** The end of the name of the input which says that a secret was stored when the form was opened. */
    public static final String STORED = ".stored";

    private final Kind kind;
    private final @Nullable SpecDocument stored;
    private final List<FormField> fields;
    private final Map<String, Entry> entries = new HashMap<>();
    private final Set<String> cleared = new HashSet<>();
    private final Map<String, List<Fault>> faults = new LinkedHashMap<>();
    private String id;
    private String other = "";

    private SpecForm(Kind kind, @Nullable SpecDocument stored, String type) {
        this.kind = kind;
        this.stored = stored;
        this.id = stored == null ? "" : stored.key().id();
        this.fields = Fields.of(kind, type);
        entries.put(Fields.TYPE, Entry.of(type));
    }

    /** The form of a new spec, with a first row where one is needed. */
    public static SpecForm blank(Kind kind) {
        SpecForm form = new SpecForm(kind, null, Fields.firstType(kind));
        form.fields.stream()
                .filter(field -> field.required() && field.control().hasRows())
                .forEach(form::addRow);
        return form;
    }

    public static SpecForm of(SpecDocument stored) {
        Kind kind = stored.key().kind();
        Object type = stored.members().getOrDefault(Fields.TYPE, Fields.firstType(kind));
        SpecForm form = new SpecForm(kind, stored, type.toString());
        MemberTree rest = new MemberTree(stored.members());
        for (FormField field : form.fields) {
            Object value = rest.get(field.member());
            Entry entry = value == null ? null : MemberValues.toEntry(field, value);
            if (entry != null) {
                form.entries.put(field.member(), entry);
                rest.set(field.member(), null);
            }
        }
        form.other = KeptSecrets.hide(YamlTree.write(rest.members()));
        return form;
    }

    /**
     * The form as a browser sent it.
     *
     * @param stored the spec that is being edited, or null for a new one
     * @param inputs by name; the values of a name that is repeated are the lines of one text
     */
    public static SpecForm posted(Kind kind, @Nullable SpecDocument stored, Map<String, String> inputs) {
        SpecForm form = new SpecForm(kind, stored, inputs.getOrDefault(Fields.TYPE, Fields.firstType(kind)));
        if (stored == null) {
            form.id = UserInput.trim(inputs.getOrDefault(ID, ""));
        }
        form.other = lineFeeds(inputs.getOrDefault(OTHER, ""));
        for (FormField field : form.fields) {
            form.entries.put(field.member(), read(field, inputs));
            if (inputs.containsKey(field.member() + CLEAR)) {
                form.cleared.add(field.member());
            } else if (stored == null
                    && inputs.containsKey(field.member() + STORED)
                    && form.entry(field).isEmpty()) {
                form.refuse(field.member(), Fault.SECRET_GONE);
            }
        }
        return form;
    }

    private static Entry read(FormField field, Map<String, String> inputs) {
        String text = inputs.get(field.member());
        if (!field.control().hasRows() || (field.control() == Control.RULES && text != null)) {
            String typed = lineFeeds(Objects.requireNonNullElse(text, ""));
            return Entry.of(
                    field.control().isSecret()
                                    || field.control() == Control.YAML
                                    || field.control() == Control.YAML_LIST
                            ? typed
                            : UserInput.trim(typed));
        }
        List<List<String>> rows = new ArrayList<>();
        while (inputs.containsKey(field.cell(rows.size(), field.columns().get(0)))) {
            rows.add(field.columns().stream()
                    .map(column -> UserInput.trim(inputs.getOrDefault(field.cell(rows.size(), column), "")))
                    .toList());
        }
        return Entry.of(rows);
    }

    private static String lineFeeds(String text) {
        return text.replace("\r\n", "\n");
    }

    public Kind kind() {
        return kind;
    }

    public boolean isNew() {
        return stored == null;
    }

    public String id() {
        return id;
    }

    public String other() {
        return other;
    }

    /** Those that apply to the chosen type. */
    public List<FormField> fields() {
        return fields;
    }

    public @Nullable FormField field(String member) {
        return fields.stream()
                .filter(field -> field.member().equals(member))
                .findFirst()
                .orElse(null);
    }

    /** What a field without rows shows, which for a secret is nothing. */
    public String text(FormField field) {
        return field.control().isSecret()
                ? ""
                : Objects.requireNonNullElse(entry(field).text(), "");
    }

    /** The same by name; empty if the form has no such field. */
    public String text(String member) {
        FormField field = field(member);
        return field == null ? "" : text(field);
    }

    public boolean showsRows(FormField field) {
        return entry(field).text() == null;
    }

    public List<List<String>> rows(FormField field) {
        return entry(field).rows();
    }

    public boolean isFilled(FormField field) {
        return !entry(field).isEmpty() || !entry(field).rows().isEmpty() || storedSecret(field) != null;
    }

    /** The variable or file that a stored secret comes from, empty text if it is encrypted, or null if none is stored. */
    public @Nullable String storedSecret(FormField field) {
        if (!field.control().isSecret() || !(storedValue(field) instanceof String secret) || secret.isEmpty()) {
            return null;
        }
        return Secrets.isReference(secret) && KeptSecrets.hide(secret).equals(secret) ? secret : "";
    }

    public boolean isCleared(FormField field) {
        return cleared.contains(field.member());
    }

    /** The text of the rules, however they are being edited. */
    public String rules() {
        FormField field = field("rules");
        return field == null || entry(field).isEmpty()
                ? ""
                : MemberValues.toValue(field, entry(field).withoutBlankRows()).toString();
    }

    /** Does what a button inside the form asks for: {@code addRow}, {@code removeRow} or {@code toggleRules}. */
    public void rearrange(Map<String, String> inputs) {
        for (FormField field : fields) {
            if (field.member().equals(inputs.get("addRow")) && showsRows(field)) {
                addRow(field);
            } else if (field.control() == Control.RULES && inputs.containsKey("toggleRules")) {
                toggleRules(field);
            }
            for (int row = 0; row < rows(field).size(); row++) {
                if ((field.member() + "." + row).equals(inputs.get("removeRow"))) {
                    removeRow(field, row);
                }
            }
        }
    }

    private void addRow(FormField field) {
        List<List<String>> rows = new ArrayList<>(rows(field));
        rows.add(Collections.nCopies(field.columns().size(), ""));
        entries.put(field.member(), Entry.of(rows));
    }

    private void removeRow(FormField field, int row) {
        List<List<String>> rows = new ArrayList<>(rows(field));
        rows.remove(row);
        entries.put(field.member(), Entry.of(rows));
    }

    /** Changes from rows of rules to their text, or back if rows can hold it. */
    private void toggleRules(FormField field) {
        boolean toText = showsRows(field);
        entries.put(field.member(), toText ? Entry.of(rules()) : MemberValues.rules(rules()));
        if (!toText && !showsRows(field)) {
            refuse(field.member(), new Fault("Rows cannot hold these rules.", "Go on editing them as text."));
        }
    }

    public void refuse(String input, Fault fault) {
        faults.computeIfAbsent(input, unused -> new ArrayList<>()).add(fault);
    }

    public List<Fault> faults(String input) {
        return faults.getOrDefault(input, List.of());
    }

    /** Whether the field or one of its cells has a fault. */
    public boolean isRefused(FormField field) {
        return faults.keySet().stream().anyMatch(input -> (input + ".").startsWith(field.member() + "."));
    }

    public boolean isRefused() {
        return !faults.isEmpty();
    }

    /**
     * The members that the inputs amount to, with markers for the secrets in them. What was not touched keeps its stored
     * form, since even another spacing of the rules would restart a job. Malformed YAML is noted as a fault.
     */
    Map<String, Object> members() {
        MemberTree members = new MemberTree(Map.of());
        try {
            members = new MemberTree(YamlTree.read(OTHER, other));
        } catch (InvalidInputException e) {
            refuse(OTHER, Fault.of(e));
        }
        for (FormField field : fields) {
            // Faults name rows by their number in the spec.
            entries.put(field.member(), entry(field).withoutBlankRows());
            try {
                Object value = value(field);
                if (value != null && members.get(field.member()) != null) {
                    refuse(OTHER, new Fault(field.member() + " is also given in its own field.", "Keep one of them."));
                } else if (value != null) {
                    members.set(field.member(), value);
                }
            } catch (InvalidInputException e) {
                refuse(field.member(), Fault.of(e));
            }
            if (field.required() && showsRows(field) && rows(field).isEmpty()) {
                addRow(field);
            }
        }
        return members.members();
    }

    private @Nullable Object value(FormField field) {
        Object before = storedValue(field);
        Entry entry = entry(field);
        if (before == null
                && kind == Kind.INSTANCE
                && field.member().equals(Fields.TYPE)
                && InstanceSpec.DEFAULT_TYPE.equals(entry.text())) {
            return null;
        }
        if (before != null && !isCleared(field) && entry.equals(MemberValues.toEntry(field, before))) {
            return before;
        }
        return entry.isEmpty() ? null : MemberValues.toValue(field, entry);
    }

    private @Nullable Object storedValue(FormField field) {
        return stored == null ? null : new MemberTree(stored.members()).get(field.member());
    }

    private Entry entry(FormField field) {
        return entries.getOrDefault(field.member(), Entry.empty(field));
    }
}
