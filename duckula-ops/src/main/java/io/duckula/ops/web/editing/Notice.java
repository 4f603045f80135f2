package io.duckula.ops.web.editing;

import io.duckula.ops.form.Fault;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.Finding;
import java.io.Serializable;
import java.util.Locale;

/**
 * One flash message, or one result of a check.
 *
 * @param level {@code ok}, {@code warning} or {@code error}
 */
public record Notice(String level, String text, String cure) implements Serializable {

    public static Notice ok(String text) {
        return new Notice("ok", text, "");
    }

    public static Notice error(String text, String cure) {
        return new Notice("error", text, cure);
    }

    public static Notice of(Finding finding) {
        return new Notice(
                finding.severity().name().toLowerCase(Locale.ROOT),
                finding.code().label(finding.message()),
                finding.cure());
    }

    public static Notice of(Fault fault) {
        return error(fault.problem(), fault.cure());
    }

    public static Notice of(DuckulaException failure) {
        return error(failure.code().label(failure.problem()), failure.cure());
    }
}
