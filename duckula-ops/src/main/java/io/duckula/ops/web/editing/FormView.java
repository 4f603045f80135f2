package io.duckula.ops.web.editing;

import io.duckula.common.plugin.PluginName;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.text.UserInput;
import io.duckula.ops.console.ConsoleServices;
import io.duckula.ops.form.Control;
import io.duckula.ops.form.Fault;
import io.duckula.ops.form.Fields;
import io.duckula.ops.form.FormField;
import io.duckula.ops.form.Section;
import io.duckula.ops.form.SpecForm;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.tapestry5.commons.Messages;

/** A spec's form in the user's language, section by section. */
public record FormView(SpecForm form, Messages messages, ConsoleServices services) {

    public record Group(String id, String title, boolean open, List<Input> inputs) {}

    /**
     * One input, or a table of them.
     *
     * @param control {@link Control#ROWS} for every table
     */
    public record Input(
            String name,
            FormField field,
            Control control,
            String label,
            String hint,
            String value,
            List<Option> options,
            List<Row> rows,
            List<Fault> faults) {

        public boolean is(String controlName) {
            return control.name().equals(controlName);
        }
    }

    public record Row(int index, List<Input> cells) {}

    public List<Group> groups() {
        List<Group> groups = new ArrayList<>();
        for (Section section : Section.values()) {
            List<FormField> fields = form.fields().stream()
                    .filter(field -> field.section() == section)
                    .toList();
            List<Input> inputs =
                    new ArrayList<>(fields.stream().map(this::input).toList());
            boolean open = fields.stream().anyMatch(field -> form.isFilled(field) || form.isRefused(field));
            if (section == Section.MAIN) {
                inputs.add(0, own(Fields.ID, form.id()));
            } else if (section == Section.ADVANCED) {
                inputs.add(own(Fields.OTHER, form.other()));
                open |= !form.other().isBlank();
            }
            String id = section.name().toLowerCase(Locale.ROOT);
            if (!inputs.isEmpty()) {
                groups.add(new Group(id, messages.get("section." + id), open, inputs));
            }
        }
        return groups;
    }

    private Input own(FormField field, String value) {
        return single(field.member(), field.member(), field, value);
    }

    private Input input(FormField field) {
        String name = field.member();
        if (!form.showsRows(field)) {
            return single(name, name, field, form.text(field));
        }
        List<Row> rows = new ArrayList<>();
        for (List<String> values : form.rows(field)) {
            List<Input> cells = new ArrayList<>();
            for (FormField column : field.columns()) {
                cells.add(single(
                        field.cell(rows.size(), column),
                        name + "." + column.member(),
                        column,
                        values.get(cells.size())));
            }
            rows.add(new Row(rows.size(), cells));
        }
        return new Input(
                name, field, Control.ROWS, text("label", name), hint(name, field), "", List.of(), rows, faults(name));
    }

    private Input single(String name, String key, FormField field, String value) {
        return new Input(
                name,
                field,
                field.control(),
                text("label", key),
                hint(key, field),
                value,
                options(field, value),
                List.of(),
                faults(name));
    }

    private String hint(String key, FormField field) {
        String secret = form.storedSecret(field);
        if (secret != null) {
            return secret.isEmpty() ? messages.get("secret-stored") : messages.format("secret-from", secret);
        }
        boolean hasHint =
                Stream.of("hint." + form.kind() + "." + key, "hint." + key).anyMatch(messages::contains);
        return hasHint ? text("hint", key) : "";
    }

    /** A kind's own wording wins over the common one. */
    private String text(String sort, String key) {
        String own = sort + "." + form.kind() + "." + key;
        return messages.get(messages.contains(own) ? own : sort + "." + key);
    }

    private List<Fault> faults(String name) {
        return form.faults(name).stream()
                .map(fault -> fault.equals(Fault.MISSING) || fault.equals(Fault.SECRET_GONE)
                        ? new Fault(messages.get(fault.equals(Fault.MISSING) ? "missing" : "secret-gone"), "")
                        : fault)
                .toList();
    }

    /** A value that is not among the choices stays one, so that opening a form never changes it. */
    private List<Option> options(FormField field, String value) {
        Set<String> choices = new LinkedHashSet<>(field.choices());
        if (form.kind() == Kind.CONSUMER && field.member().equals("source")) {
            services.engine().list(Kind.MIDDLEWARE).stream()
                    .filter(spec -> "kafka"
                            .equals(UserInput.fold(String.valueOf(spec.members().get(Fields.TYPE)))))
                    .forEach(spec -> choices.add(spec.key().id()));
        } else if (field.source() != null) {
            services.specs().keys(field.source()).stream().map(SpecKey::id).forEach(choices::add);
        } else if (form.kind() == Kind.MIDDLEWARE && field.member().equals(Fields.TYPE)) {
            services.engine().plugins().installed().stream()
                    .flatMap(plugin -> plugin.provides().stream())
                    .filter(name -> name.role() == PluginName.Role.RECEIVER)
                    .forEach(name -> choices.add(name.name()));
        }
        List<String> chosen =
                field.control() == Control.TEXT ? List.of() : value.lines().toList();
        choices.addAll(chosen);
        return choices.stream()
                .map(choice -> new Option(choice, choiceLabel(field, choice), "", chosen.contains(choice)))
                .toList();
    }

    private String choiceLabel(FormField field, String choice) {
        String key = "choice." + field.member() + "." + choice;
        return messages.contains(key) ? messages.get(key) : choice;
    }
}
