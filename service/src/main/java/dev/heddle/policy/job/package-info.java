/** The jobs that a scheduler has announced, so that their traffic gets routes of its own. */
@NullMarked
package dev.heddle.policy.job;

import org.jspecify.annotations.NullMarked;
