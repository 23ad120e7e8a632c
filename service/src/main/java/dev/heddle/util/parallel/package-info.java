/** Loops that run on all processors. */
@NullMarked
package dev.heddle.util.parallel;

import org.jspecify.annotations.NullMarked;
