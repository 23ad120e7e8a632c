/** Which lane each service level takes, and how lanes share a link. */
@NullMarked
package dev.heddle.qos;

import org.jspecify.annotations.NullMarked;
