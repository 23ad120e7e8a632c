/** Dimension-order routing of a torus with datelines, two QoS levels and path SLs that survive failures. */
@NullMarked
package dev.heddle.plan.routing.engine.torus;

import org.jspecify.annotations.NullMarked;
