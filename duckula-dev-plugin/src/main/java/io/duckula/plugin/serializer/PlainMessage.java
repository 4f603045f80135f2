package io.duckula.plugin.serializer;

import java.util.Map;
import org.jspecify.annotations.Nullable;

@SuppressWarnings("ArrayRecordComponent") // Messages are never compared, and copying would double the hot path's work.
record PlainMessage(byte @Nullable [] key, byte @Nullable [] value, Map<String, byte[]> headers) implements Message {}
