/** Dimension-order routing on one VL. */
@NullMarked
package dev.heddle.plan.routing.engine.dor;

import org.jspecify.annotations.NullMarked;
