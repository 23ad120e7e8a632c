/** Takes links and switches out of service for maintenance, without cutting anyone off by mistake. */
@NullMarked
package dev.heddle.drain;

import org.jspecify.annotations.NullMarked;
