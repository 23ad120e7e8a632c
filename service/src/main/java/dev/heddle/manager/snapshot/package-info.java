/** One consistent, immutable view of a subnet, from which every question is answered. */
@NullMarked
package dev.heddle.manager.snapshot;

import org.jspecify.annotations.NullMarked;
