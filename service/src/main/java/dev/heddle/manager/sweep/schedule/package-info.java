/** When sweeps run, why, and what became of them. */
@NullMarked
package dev.heddle.manager.sweep.schedule;

import org.jspecify.annotations.NullMarked;
