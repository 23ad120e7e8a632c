/** Tries changes without touching a live fabric: as a forecast from a snapshot, or on a simulated twin. */
@NullMarked
package dev.heddle.manager.whatif;

import org.jspecify.annotations.NullMarked;
