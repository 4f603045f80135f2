package io.duckula.common.pipeline;

import io.duckula.plugin.receiver.Receiver;

/** A receiver that writes each message from the array that it is given, so that a large one needs no room for a copy. */
public interface CopylessReceiver extends Receiver {}
