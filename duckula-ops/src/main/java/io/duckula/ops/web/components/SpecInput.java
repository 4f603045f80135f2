package io.duckula.ops.web.components;

import io.duckula.ops.form.Fault;
import io.duckula.ops.form.Fields;
import io.duckula.ops.form.SpecForm;
import io.duckula.ops.web.base.Editing;
import io.duckula.ops.web.editing.FormView;
import io.duckula.ops.web.editing.Option;
import org.apache.tapestry5.annotations.Parameter;
import org.apache.tapestry5.annotations.Property;
import org.jspecify.annotations.Nullable;

/** One input of a spec's form, with its label, its hint and its faults. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class SpecInput extends Editing {

    @Parameter(required = true)
    @Property(write = false)
    FormView.Input of;

    @Parameter(required = true)
    @Property(write = false)
    SpecForm form;

    @Property
    Option option;

    @Property
    Fault fault;

    public String getHtmlId() {
        return "input-" + of.name();
    }

    public @Nullable String getInvalid() {
        return flag(!of.faults().isEmpty());
    }

    public @Nullable String getSuggestions() {
        return of.options().isEmpty() ? null : getHtmlId() + "-list";
    }

    public boolean isMultiline() {
        return switch (of.control()) {
            case NOTE, LINES, SECRET_LINES, YAML, YAML_LIST, RULES -> true;
            default -> false;
        };
    }

    /** It refers to a kind of which there is no spec yet. */
    public boolean isWithoutChoices() {
        return of.field().source() != null && of.options().isEmpty();
    }

    public boolean isFixed() {
        return of.name().equals(SpecForm.ID) && !form.isNew();
    }

    /** The type decides which other inputs there are. */
    public boolean isType() {
        return of.name().equals(Fields.TYPE);
    }

    public boolean isStoredSecret() {
        return form.storedSecret(of.field()) != null
                || !input(of.name() + SpecForm.STORED).isEmpty();
    }

    /** What the choice of nothing is called. */
    public String getBlank() {
        if (of.field().required()) {
            return messages().get("choose");
        }
        return of.field().example().isEmpty()
                ? messages().get("unset")
                : messages().format("default", of.field().example());
    }
}
