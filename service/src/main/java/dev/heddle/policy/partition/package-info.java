/** Partitions: who may talk to whom, and the P_Key tables that make it so. */
@NullMarked
package dev.heddle.policy.partition;

import org.jspecify.annotations.NullMarked;
