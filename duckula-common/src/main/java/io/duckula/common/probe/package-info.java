/** Shows a job's process to monitoring tools: probes, Prometheus metrics and JMX. Internal. */
@NullMarked
package io.duckula.common.probe;

import org.jspecify.annotations.NullMarked;
