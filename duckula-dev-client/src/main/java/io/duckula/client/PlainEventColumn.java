package io.duckula.client;

record PlainEventColumn(String name, SqlType type, boolean unsigned, int nativeType) implements EventColumn {}
