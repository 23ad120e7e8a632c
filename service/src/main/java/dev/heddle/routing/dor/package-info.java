/** Dimension-order routing on one lane. */
@NullMarked
package dev.heddle.routing.dor;

import org.jspecify.annotations.NullMarked;
