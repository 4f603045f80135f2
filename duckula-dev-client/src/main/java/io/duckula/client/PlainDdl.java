package io.duckula.client;

import org.jspecify.annotations.Nullable;

record PlainDdl(Ddl.Kind kind, String sql, @Nullable EventTable renamedTo) implements Ddl {}
