/** What the commands that ask a running manager share: finding it, TLS and tokens, errors, and safe output. No Spring. */
@NullMarked
package dev.heddle.app.client;

import org.jspecify.annotations.NullMarked;
