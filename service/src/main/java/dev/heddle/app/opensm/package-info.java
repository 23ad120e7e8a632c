/** Carries an OpenSM installation's options and files over to Heddle. */
@NullMarked
package dev.heddle.app.opensm;

import org.jspecify.annotations.NullMarked;
