/** The alias GUIDs that hosts have registered, and how far their ports' GUIDInfo tables are in step with them. */
@NullMarked
package dev.heddle.policy.aliases;

import org.jspecify.annotations.NullMarked;
