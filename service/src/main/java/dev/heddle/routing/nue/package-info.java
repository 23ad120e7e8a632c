/** Nue: balanced routes that are sought among the turns that close no credit loop, on any fabric and any lanes. */
@NullMarked
package dev.heddle.routing.nue;

import org.jspecify.annotations.NullMarked;
