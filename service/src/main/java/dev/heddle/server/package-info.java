/** The running process: its settings, its log, its subnets and the Spring context that serves them. */
@NullMarked
package dev.heddle.server;

import org.jspecify.annotations.NullMarked;
