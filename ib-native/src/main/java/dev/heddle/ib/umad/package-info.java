/** A real InfiniBand port, reached through libibumad. */
@NullMarked
package dev.heddle.ib.umad;

import org.jspecify.annotations.NullMarked;
