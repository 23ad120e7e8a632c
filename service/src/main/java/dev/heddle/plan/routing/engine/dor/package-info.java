/** Dimension-order routing on one lane. */
@NullMarked
package dev.heddle.plan.routing.engine.dor;

import org.jspecify.annotations.NullMarked;
