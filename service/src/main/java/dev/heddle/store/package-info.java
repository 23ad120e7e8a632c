/** The state that outlives the process, in SQLite or PostgreSQL, keyed by subnet name. */
@NullMarked
package dev.heddle.store;

import org.jspecify.annotations.NullMarked;
