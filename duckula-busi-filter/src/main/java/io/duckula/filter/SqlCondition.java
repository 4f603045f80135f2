package io.duckula.filter;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Finding;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.change.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A query that must return a row.
 *
 * @param sql with a {@code ?} for each placeholder, so that no value ever becomes SQL
 * @param columns those of the placeholders, in order
 */
record SqlCondition(String sql, List<String> columns) {
    private static final Pattern PLACEHOLDER = Pattern.compile("[@$]\\{([^{}]*)}");
    private static final Pattern COMMENT = Pattern.compile("(?s)(?:#|--(?=\\s|$))[^\\n]*|/\\*.*?\\*/");
    private static final Pattern QUERY = Pattern.compile("(?i)[\\s(]*(?:select|with)\\b");
    private static final String FORM = "Write one SELECT, such as select 1 from shop.invoice where id=@{invoice_id}.";

    /** Throws {@link InvalidInputException} if the text is not one query with placeholders where values belong. */
    static SqlCondition parse(String written) {
        String text = written.strip();
        if (!QUERY.matcher(text).lookingAt()) {
            throw new InvalidInputException("The value is not a query.", FORM);
        }
        StringBuilder sql = new StringBuilder();
        List<String> columns = new ArrayList<>();
        Matcher placeholder = PLACEHOLDER.matcher(text);
        Matcher comment = COMMENT.matcher(text);
        int at = 0;
        while (at < text.length()) {
            int end;
            if (placeholder.region(at, text.length()).lookingAt()) {
                end = placeholder.end();
                columns.add(placeholder.group(1).strip());
                sql.append('?');
            } else {
                end = comment.region(at, text.length()).lookingAt() ? comment.end() : endOfToken(text, at);
                sql.append(text, at, end);
            }
            at = end;
        }
        if (columns.contains("")) {
            throw new InvalidInputException("A placeholder names no column.", FORM);
        }
        return new SqlCondition(sql.toString(), List.copyOf(columns));
    }

    private static int endOfToken(String text, int at) {
        char first = text.charAt(at);
        if (first == '\'' || first == '"' || first == '`') {
            return endOfQuotation(text, at);
        }
        if (first == '?' || text.startsWith("@{", at) || text.startsWith("${", at)) {
            throw new InvalidInputException(
                    "The query has a malformed placeholder at its character " + (at + 1) + ".", FORM);
        }
        if (first == ';' && at < text.length() - 1) {
            throw new InvalidInputException("The query goes on after a semicolon.", FORM);
        }
        return at + 1;
    }

    private static int endOfQuotation(String text, int start) {
        char quote = text.charAt(start);
        int at = start + 1;
        while (at < text.length() && text.charAt(at) != quote) {
            at += text.charAt(at) == '\\' && quote != '`' ? 2 : 1;
        }
        if (at >= text.length()) {
            throw new InvalidInputException(
                    "The quote at character " + (start + 1) + " of the query is never closed.", "Close it.");
        }
        if (PLACEHOLDER.matcher(text).region(start, at).find()) {
            throw new InvalidInputException(
                    "The query has a placeholder inside quotes.",
                    "Remove the quotes, since the value is bound as a parameter; join texts with concat().");
        }
        return at + 1;
    }

    /** Whether the query returns a row now. Any failure is thrown, and so lets nothing through. */
    boolean holds(List<? extends @Nullable Object> parameters, Table table, PluginContext context) {
        try {
            return !context.query(sql, parameters, 1).isEmpty();
        } catch (FatalException refused) {
            throw new FatalException(
                    refused.code(),
                    "The sql filter on " + table.qualifiedName() + " failed. " + refused.problem(),
                    refused.cure(),
                    refused);
        }
    }

    /** Has the source judge the query, with NULL for every value. */
    Finding tryOut(Table table, PluginContext context) {
        try {
            holds(Collections.nCopies(columns.size(), null), table, context);
        } catch (DuckulaException e) {
            return Finding.error(e);
        }
        return Finding.warning(
                FilterCodes.QUERY_STALE,
                "The sql filter on " + table.qualifiedName()
                        + " judges a row when that row changes. After each change in a table that it"
                        + " queries, the job reads all of " + table.qualifiedName()
                        + " again. A log is not corrected, nor is the target of a consumer whose topic no task writes.",
                "Prefer a filter on the row's own columns where the other table changes often.");
    }
}
