/** The bounded, numbered history of what happened on a subnet. */
@NullMarked
package dev.heddle.manager.event;

import org.jspecify.annotations.NullMarked;
