/** Management datagrams and the subnet-management attributes that they carry, as named fields over bytes. */
@NullMarked
package dev.heddle.ib.mad;

import org.jspecify.annotations.NullMarked;
