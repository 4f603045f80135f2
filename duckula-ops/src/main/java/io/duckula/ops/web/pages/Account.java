package io.duckula.ops.web.pages;

import io.duckula.ops.web.base.Editing;
import io.duckula.ops.web.editing.Notice;
import java.util.List;
import org.apache.tapestry5.EventContext;

/** Changing one's own password. The guard takes the form, and leads back here with the outcome. */
public class Account extends Editing {

    void onActivate(EventContext context) {
        requireEmpty(context);
    }

    public String getAction() {
        return link("Account").getBasePath().replaceFirst("account$", "password");
    }

    public String getRole() {
        return messages().get("role." + getCaller().role().label());
    }

    public boolean was(String name) {
        return input("password").equals(name);
    }

    public List<Notice> getOutcome() {
        if (was("changed")) {
            return List.of(Notice.ok(messages().get("changed")));
        }
        return was("throttled") ? List.of(Notice.error(messages().get("throttled"), "")) : List.of();
    }
}
