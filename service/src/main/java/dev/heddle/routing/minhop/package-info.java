/** Shortest paths, balanced by each switch on its own. */
@NullMarked
package dev.heddle.routing.minhop;

import org.jspecify.annotations.NullMarked;
