/** What all routing engines share: their contract, the turn graph and the choice among equal next hops. */
@NullMarked
package dev.heddle.plan.routing;

import org.jspecify.annotations.NullMarked;
