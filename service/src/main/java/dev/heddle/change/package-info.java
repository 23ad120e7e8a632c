/** What all stored changes share: how they are asked for, and the two ways in which they fail. */
@NullMarked
package dev.heddle.change;

import org.jspecify.annotations.NullMarked;
