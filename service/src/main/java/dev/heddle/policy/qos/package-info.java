/** Which lane each service level takes, and how lanes share a link. */
@NullMarked
package dev.heddle.policy.qos;

import org.jspecify.annotations.NullMarked;
