/** Makes fabrics: the usual shapes from a short specification, and any other by hand. */
@NullMarked
package dev.heddle.generate;

import org.jspecify.annotations.NullMarked;
