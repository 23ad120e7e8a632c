/** The datagrams and records of subnet administration, by which hosts query a manager. */
@NullMarked
package dev.heddle.ib.sa;

import org.jspecify.annotations.NullMarked;
