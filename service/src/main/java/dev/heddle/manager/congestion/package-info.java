/** Brings the settings for congestion control to switches and adapters, beside the sweeps. */
@NullMarked
package dev.heddle.manager.congestion;

import org.jspecify.annotations.NullMarked;
