/** Which of a subnet's managers is its master: the SMInfo protocol. */
@NullMarked
package dev.heddle.manager.election;

import org.jspecify.annotations.NullMarked;
