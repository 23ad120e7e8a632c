/** One consistent, immutable view of a subnet, from which every question is answered. */
@NullMarked
package dev.heddle.snapshot;

import org.jspecify.annotations.NullMarked;
