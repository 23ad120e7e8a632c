/** Which VL each SL takes, and how VLs share a link. */
@NullMarked
package dev.heddle.policy.qos;

import org.jspecify.annotations.NullMarked;
