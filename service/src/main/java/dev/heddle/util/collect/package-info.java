/** Collections that the JDK lacks. */
@NullMarked
package dev.heddle.util.collect;

import org.jspecify.annotations.NullMarked;
