/** REST and OpenAPI, derived from the HTTP bindings of whichever gRPC services are registered. */
@NullMarked
package dev.heddle.web.rest;

import org.jspecify.annotations.NullMarked;
