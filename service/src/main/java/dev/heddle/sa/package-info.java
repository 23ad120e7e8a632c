/** The subnet administrator, which answers hosts from what the manager last published and so never waits for a sweep. */
@NullMarked
package dev.heddle.sa;

import org.jspecify.annotations.NullMarked;
