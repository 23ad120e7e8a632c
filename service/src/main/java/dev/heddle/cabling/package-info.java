/** How a fabric's cables differ from the plan. */
@NullMarked
package dev.heddle.cabling;

import org.jspecify.annotations.NullMarked;
