/** Which SL a path is given, which VL each SL takes, and how VLs share a link. */
@NullMarked
package dev.heddle.policy.qos;

import org.jspecify.annotations.NullMarked;
