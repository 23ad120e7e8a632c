/** A strict simulated fabric that answers real MADs, on real or on simulated time. */
@NullMarked
package dev.heddle.sim;

import org.jspecify.annotations.NullMarked;
