/** The commands that ask a running manager. Each makes a few calls and prints the answer; none judges the fabric itself. */
@NullMarked
package dev.heddle.app.client.command;

import org.jspecify.annotations.NullMarked;
