/** The problems that an operator knows of, which raise no alert for a while. */
@NullMarked
package dev.heddle.policy.acknowledgement;

import org.jspecify.annotations.NullMarked;
