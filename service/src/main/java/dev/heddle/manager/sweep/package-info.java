/** The control loop's unit of work: read the fabric, hold the election, plan, write the difference, publish. */
@NullMarked
package dev.heddle.manager.sweep;

import org.jspecify.annotations.NullMarked;
