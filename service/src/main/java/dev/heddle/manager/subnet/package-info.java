/** One subnet under management: its port, its owners of state and the threads that run them. */
@NullMarked
package dev.heddle.manager.subnet;

import org.jspecify.annotations.NullMarked;
