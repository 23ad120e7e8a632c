/** Shortest paths balanced over the whole fabric (SSSP), and their division among VLs to avoid deadlock (DFSSSP). */
@NullMarked
package dev.heddle.plan.routing.engine.sssp;

import org.jspecify.annotations.NullMarked;
