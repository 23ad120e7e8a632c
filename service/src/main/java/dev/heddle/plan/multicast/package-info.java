/** Plans a tree for each multicast group that closes no credit loop with the routing or with the other trees. */
@NullMarked
package dev.heddle.plan.multicast;

import org.jspecify.annotations.NullMarked;
