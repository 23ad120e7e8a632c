/** Which of a subnet's managers is its master: the SMInfo protocol. */
@NullMarked
package dev.heddle.election;

import org.jspecify.annotations.NullMarked;
