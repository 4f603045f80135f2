/** Runs jobs in a Kubernetes cluster, each as a Helm release. Internal. */
@NullMarked
package io.duckula.scheduler.launch.helm;

import org.jspecify.annotations.NullMarked;
