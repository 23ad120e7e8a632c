/** What all stored changes share: how they are asked for, how the database arbitrates them, and how they fail. */
@NullMarked
package dev.heddle.util.change;

import org.jspecify.annotations.NullMarked;
