/** M_Keys: which one a port is to have, which one it holds, and which ones may be sent to it. */
@NullMarked
package dev.heddle.manager.mkey;

import org.jspecify.annotations.NullMarked;
