/** The routing engines, each in a package of its own, and their names. */
@NullMarked
package dev.heddle.plan.routing.engine;

import org.jspecify.annotations.NullMarked;
