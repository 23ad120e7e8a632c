/** Wording that messages of all packages share. */
@NullMarked
package dev.heddle.text;

import org.jspecify.annotations.NullMarked;
