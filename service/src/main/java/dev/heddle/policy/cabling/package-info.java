/** How a fabric's cables differ from the plan. */
@NullMarked
package dev.heddle.policy.cabling;

import org.jspecify.annotations.NullMarked;
