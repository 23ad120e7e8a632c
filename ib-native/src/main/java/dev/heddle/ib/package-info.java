/** The values that InfiniBand management speaks of: identifiers, addresses and link properties. */
@NullMarked
package dev.heddle.ib;

import org.jspecify.annotations.NullMarked;
