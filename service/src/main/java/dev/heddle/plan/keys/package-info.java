/** The P_Key tables that ports should hold, by the policy or in doubt of it, and how far they hold them. */
@NullMarked
package dev.heddle.plan.keys;

import org.jspecify.annotations.NullMarked;
