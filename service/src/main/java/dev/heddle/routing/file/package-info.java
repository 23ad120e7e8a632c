/** Routes that were computed elsewhere. */
@NullMarked
package dev.heddle.routing.file;

import org.jspecify.annotations.NullMarked;
