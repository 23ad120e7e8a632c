/** Which port has which LID. */
@NullMarked
package dev.heddle.model.lid;

import org.jspecify.annotations.NullMarked;
