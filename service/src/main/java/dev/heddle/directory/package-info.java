/** Which port listens on which service ID, as hosts and operators have registered it. */
@NullMarked
package dev.heddle.directory;

import org.jspecify.annotations.NullMarked;
