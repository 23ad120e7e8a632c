/** Multicast groups and their members, which change independently of sweeps. */
@NullMarked
package dev.heddle.policy.groups;

import org.jspecify.annotations.NullMarked;
