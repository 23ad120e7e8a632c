/** Shortest paths balanced over the whole fabric (SSSP), and their division among lanes to avoid deadlock (DFSSSP). */
@NullMarked
package dev.heddle.routing.sssp;

import org.jspecify.annotations.NullMarked;
