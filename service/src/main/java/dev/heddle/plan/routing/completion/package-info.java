/** Fills in missing entries and finds a flood tree, within the turns that existing routes leave safe. */
@NullMarked
package dev.heddle.plan.routing.completion;

import org.jspecify.annotations.NullMarked;
