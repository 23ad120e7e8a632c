/** Reading the fabric: what is cabled to what, and what its tables hold. */
@NullMarked
package dev.heddle.manager.sweep.discover;

import org.jspecify.annotations.NullMarked;
