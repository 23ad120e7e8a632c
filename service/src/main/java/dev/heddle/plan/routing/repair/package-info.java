/** Keeps the routes that a fabric already has: after it changed, or after they were read back from its switches. */
@NullMarked
package dev.heddle.plan.routing.repair;

import org.jspecify.annotations.NullMarked;
