/** What a manager knows of its stored policy: how it is kept current, and what holds when it is in doubt. */
@NullMarked
package dev.heddle.manager.state;

import org.jspecify.annotations.NullMarked;
