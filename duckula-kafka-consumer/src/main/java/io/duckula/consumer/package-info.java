/** A Kafka topic as a source of changes. Internal. */
@NullMarked
package io.duckula.consumer;

import org.jspecify.annotations.NullMarked;
