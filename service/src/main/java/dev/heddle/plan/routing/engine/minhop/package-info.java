/** Shortest paths, balanced by each switch on its own. */
@NullMarked
package dev.heddle.plan.routing.engine.minhop;

import org.jspecify.annotations.NullMarked;
