/** The answer to "is my fabric healthy?", from a subnet's snapshot, history and policy. */
@NullMarked
package dev.heddle.manager.health;

import org.jspecify.annotations.NullMarked;
