/** Which port has which LID. */
@NullMarked
package dev.heddle.lid;

import org.jspecify.annotations.NullMarked;
