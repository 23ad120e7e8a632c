/** Who may call what: one set of credentials and roles for REST, gRPC, the UFM routes and metrics. */
@NullMarked
package dev.heddle.web.security;

import org.jspecify.annotations.NullMarked;
