/** What the Kafka receiver and the consumer share: settings, security, failures and headers. Internal. */
@NullMarked
package io.duckula.kafka.support;

import org.jspecify.annotations.NullMarked;
