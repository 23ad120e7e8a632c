/** The running process: its settings, its log, its subnets and the Spring context that serves them. */
@NullMarked
package dev.heddle.app.server;

import org.jspecify.annotations.NullMarked;
