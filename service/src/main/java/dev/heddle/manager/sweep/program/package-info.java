/** Writing the difference between a plan and the fabric, in an order that is safe after every Set. */
@NullMarked
package dev.heddle.manager.sweep.program;

import org.jspecify.annotations.NullMarked;
