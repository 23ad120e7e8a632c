/** How a change is made, and the entry that says who made it and what it did. */
@NullMarked
package dev.heddle.policy.audit;

import org.jspecify.annotations.NullMarked;
