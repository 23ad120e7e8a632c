/** The subnet administrator, which answers hosts from what the manager last published and so never waits for a sweep. */
@NullMarked
package dev.heddle.manager.sa;

import org.jspecify.annotations.NullMarked;
