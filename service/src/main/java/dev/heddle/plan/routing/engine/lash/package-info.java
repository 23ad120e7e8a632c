/** Layered shortest paths: any fabric, with as many VLs as its cycles need. */
@NullMarked
package dev.heddle.plan.routing.engine.lash;

import org.jspecify.annotations.NullMarked;
