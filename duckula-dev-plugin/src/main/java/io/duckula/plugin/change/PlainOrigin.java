package io.duckula.plugin.change;

record PlainOrigin(long commitTimeMillis, String position, String transactionId) implements Origin {}
