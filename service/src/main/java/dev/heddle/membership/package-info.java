/** Multicast groups and their members, which change independently of sweeps. */
@NullMarked
package dev.heddle.membership;

import org.jspecify.annotations.NullMarked;
