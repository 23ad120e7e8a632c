/** Proves forwarding tables sound, or shows a witness that they are not, with no logic in common with the engines. */
@NullMarked
package dev.heddle.verify;

import org.jspecify.annotations.NullMarked;
