/** Takes links and switches out of service for maintenance, without cutting anyone off by mistake. */
@NullMarked
package dev.heddle.policy.drain;

import org.jspecify.annotations.NullMarked;
