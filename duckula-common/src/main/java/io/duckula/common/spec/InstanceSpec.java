package io.duckula.common.spec;

import io.duckula.common.mysql.MysqlSettings;
import io.duckula.common.mysql.MysqlSettings.Address;
import io.duckula.common.mysql.MysqlSettings.Tls;
import io.duckula.common.secret.Secret;
import io.duckula.common.text.TimeZones;
import io.duckula.plugin.OptionException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A MySQL source. */
public record InstanceSpec(
        String id,
        List<Address> hosts,
        String user,
        @Nullable Secret password,
        ZoneId timeZone,
        Tls tls) implements Spec {
    /** Without this member an instance is read as in UTC, until its first use stores the zone of its server. */
    public static final String TIME_ZONE = "timeZone";

    private static final int DEFAULT_PORT = 3306;

    static InstanceSpec read(String id, Members members) {
        return new InstanceSpec(
                id,
                hosts(members),
                members.required("user"),
                members.secret("password"),
                members.optional(TIME_ZONE, TimeZones::parse, ZoneOffset.UTC),
                tls(members.mapping("tls")));
    }

    private static List<Address> hosts(Members members) {
        if (members.has("host") && members.has("hosts")) {
            members.refuse("hosts", "Both host and hosts are given.", "Keep one of them.");
        } else if (!members.has("hosts")) {
            members.demand("host");
        }
        List<String> written = new ArrayList<>(members.list("host", Values::host));
        written.addAll(members.list("hosts", Values::host));
        int port = members.optional("port", Values::port, DEFAULT_PORT);
        return written.stream().map(host -> Values.address(host, port)).toList();
    }

    private static Tls tls(Members members) {

        String mode = members.optional("mode", text -> text);
        Path ca = members.optional("ca", Values::path);
        Path cert = members.optional("cert", Values::path);
        Path key = members.optional("key", Values::path);
        try {
            return Tls.of(mode, ca, cert, key);
        } catch (OptionException e) {
            members.refuse(e.option().substring("tls.".length()), e.problem(), e.cure());
            return Tls.DISABLED;
        }
    }

    /** How to connect. The password is resolved each time that it is asked for. */
    public MysqlSettings settings() {
        return new MysqlSettings(hosts, user, () -> password == null ? "" : password.resolve(), tls, timeZone);
    }
}
