/** Collections that the JDK lacks. */
@NullMarked
package dev.heddle.collect;

import org.jspecify.annotations.NullMarked;
