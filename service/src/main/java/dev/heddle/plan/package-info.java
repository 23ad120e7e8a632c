/** Turns a topology and a policy into routes that are proved sound, as a pure function. */
@NullMarked
package dev.heddle.plan;

import org.jspecify.annotations.NullMarked;
