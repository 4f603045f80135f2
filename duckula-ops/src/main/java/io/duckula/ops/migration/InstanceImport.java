package io.duckula.ops.migration;

import io.duckula.common.spec.Kind;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Translates the original's MySQL sources. */
record InstanceImport(OldTree tree, Plan plan, ZoneId zone) {

    static final String NO_TUNNEL =
            "Its source was reached through an SSH tunnel, and jobs now connect directly. Give the instance an address that they reach.";

    Candidate registered(String id) {
        return instance(id, tree.node("dbinsts/" + id), "url");
    }

    /** The id of a task's instance. The original connected with the task's own address and login, where it had them. */
    String of(OldNode task) {
        String registered = task.choice("dbinst");
        if (registered != null && task.text("ip") == null) {
            return plan.add(registered(registered));
        }
        if (registered != null
                && tree.text("dbinsts/" + registered) != null
                && instance(registered, task, "ip").hasMembersOf(registered(registered))) {
            return registered;
        }
        String host = task.required("ip");
        // An id has room for 64 characters, and the host names of cloud databases are long.
        String shortHost = host.length() > 30 ? host.split("\\.", -1)[0] : host;
        return plan.add(
                instance(Candidate.id(shortHost, task.text("port", "3306"), task.required("user")), task, "ip"));
    }

    private Candidate instance(String id, OldNode node, String hostMember) {
        Candidate instance = new Candidate(Kind.INSTANCE, id)
                .set("host", node.required(hostMember))
                .set("port", node.text("port", "3306"))
                .set("user", node.required("user"))
                .set("password", node.exact("pwd"))
                .set("timeZone", zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId());
        if (node.isYes("isSsh")) {
            instance.note(NO_TUNNEL);
        }
        return instance;
    }
}
