/** Makes fabrics: the usual shapes from a short specification, and any other by hand. */
@NullMarked
package dev.heddle.format.generate;

import org.jspecify.annotations.NullMarked;
