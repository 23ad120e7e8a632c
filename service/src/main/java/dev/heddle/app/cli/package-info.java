/** The {@code heddle} command and its subcommands. */
@NullMarked
package dev.heddle.app.cli;

import org.jspecify.annotations.NullMarked;
