/** Nue: balanced routes that are sought among the turns that close no credit loop, on any fabric and any VLs. */
@NullMarked
package dev.heddle.plan.routing.engine.nue;

import org.jspecify.annotations.NullMarked;
