/** Wording that messages of all packages share. */
@NullMarked
package dev.heddle.util.text;

import org.jspecify.annotations.NullMarked;
