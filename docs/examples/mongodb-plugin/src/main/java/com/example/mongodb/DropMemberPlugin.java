package com.example.mongodb;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.duckula.plugin.BadRowException;
import io.duckula.plugin.Code;
import io.duckula.plugin.Finding;
import io.duckula.plugin.Options;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.business.BusinessPlugin;
import io.duckula.plugin.business.Transformer;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.change.Operation;
import io.duckula.plugin.change.Row;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** The business plugin {@code drop-member}: it takes one {@code member} out of the JSON object in a {@code column}. */
public final class DropMemberPlugin implements BusinessPlugin {
    @Override
    public String name() {
        return "drop-member";
    }

    @Override
    public int apiVersion() {
        return API_VERSION;
    }

    @Override
    public List<Finding> validate(Options options) {
        return options.get("column") != null && options.get("member") != null
                ? List.of()
                : List.of(Finding.error("drop-member needs a column and a member.", "Give both."));
    }

    @Override
    public Transformer create(Options options, PluginContext context) {
        ObjectMapper json = new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
        System.getLogger(getClass().getName())
                .log(System.Logger.Level.INFO, "drop-member reads JSON with Jackson " + json.version());
        return new Dropper(json, options.get("column"), options.get("member"), context.counter("membersDropped"));
    }

    private record Dropper(ObjectMapper json, String column, String member, LongConsumer dropped)
            implements Transformer {
        @Override
        public void transform(Change change, Consumer<Change> output) {
            int index = change.table().indexOf(column);
            if (change.operation() == Operation.DDL || index < 0) {
                output.accept(change);
            } else {
                output.accept(change.with(change.operation(), clean(change.before(), index), clean(change.after(), index)));
            }
        }

        /** Rows are read-only views, so a changed one is a copy. */
        private Row clean(Row row, int index) {
            if (row == null
                    || !row.hasValue(index)
                    || !(parse(row.text(index)) instanceof ObjectNode object)
                    || object.remove(member) == null) {
                return row;
            }
            String[] values = new String[row.table().columns().size()];
            BitSet absent = new BitSet();
            for (int each = 0; each < values.length; each++) {
                values[each] = each == index ? object.toString() : row.textOrNull(each);
                absent.set(each, !row.isPresent(each));
            }
            dropped.accept(1);
            return Row.of(row.table(), values, absent);
        }

        /** Text that cannot be read may hold the member, so it must not pass. */
        private JsonNode parse(String text) {
            try {
                return json.readTree(text);
            } catch (JsonProcessingException e) {
                throw new BadRowException(
                        Code.of("drop-member-no-json"), "The column " + column + " holds no JSON.", "Correct the row.");
            }
        }
    }
}
