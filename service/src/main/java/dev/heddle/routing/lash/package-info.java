/** Layered shortest paths: any fabric, with as many lanes as its cycles need. */
@NullMarked
package dev.heddle.routing.lash;

import org.jspecify.annotations.NullMarked;
