package io.duckula.ops.web.components;

import io.duckula.ops.form.Control;
import io.duckula.ops.form.Fault;
import io.duckula.ops.form.SpecForm;
import io.duckula.ops.web.base.Editing;
import io.duckula.ops.web.editing.FormView;
import io.duckula.ops.web.editing.Notice;
import java.util.List;
import org.apache.tapestry5.annotations.Parameter;
import org.apache.tapestry5.annotations.Property;

/** All inputs of a spec's form. Its buttons send the page's event {@code refresh}. */
@SuppressWarnings("NullAway.Init") // Tapestry fills the fields.
public class SpecFields extends Editing {

    @Parameter(required = true)
    @Property(write = false)
    SpecForm form;

    @Property
    FormView.Group group;

    @Property
    FormView.Input item;

    @Property
    FormView.Row row;

    @Property
    FormView.Input cell;

    @Property
    Fault fault;

    public List<FormView.Group> getGroups() {
        return new FormView(form, messages(), services()).groups();
    }

    public List<Notice> getGeneralFaults() {
        return form.faults(SpecForm.GENERAL).stream().map(Notice::of).toList();
    }

    public boolean isMain() {
        return group.id().equals("main");
    }

    public boolean isRules() {
        return item.field().control() == Control.RULES;
    }

    public String getAddLabel() {
        return messages().get("add." + item.name());
    }
}
