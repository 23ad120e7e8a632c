/** What all routing engines share: their contract, the turn graph and the pass that completes their tables. */
@NullMarked
package dev.heddle.routing;

import org.jspecify.annotations.NullMarked;
