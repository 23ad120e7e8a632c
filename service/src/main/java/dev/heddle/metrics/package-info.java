/** The Prometheus metrics of the manager and of each subnet. */
@NullMarked
package dev.heddle.metrics;

import org.jspecify.annotations.NullMarked;
