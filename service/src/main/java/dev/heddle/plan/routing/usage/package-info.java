/** What tables ask of channels and turns, in a form that follows a repair at the cost of the paths that it moves. */
@NullMarked
package dev.heddle.plan.routing.usage;

import org.jspecify.annotations.NullMarked;
