/** The Prometheus metrics of the manager and of each subnet. */
@NullMarked
package dev.heddle.web.metrics;

import org.jspecify.annotations.NullMarked;
