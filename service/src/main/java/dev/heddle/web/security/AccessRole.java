package dev.heddle.web.security;

import java.util.List;
import java.util.Locale;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.GrantedAuthority;
import org.springframework.security.core.authority.AuthorityUtils;

/** What a caller may do. */
public enum AccessRole {
    /** Reads everything but keys, and changes nothing. */
    VIEWER,
    /** Does everything. */
    OPERATOR;

    List<GrantedAuthority> authorities() {
        return this == OPERATOR
                ? AuthorityUtils.createAuthorityList(VIEWER.name(), OPERATOR.name())
                : AuthorityUtils.createAuthorityList(VIEWER.name());
    }

    boolean isHeldBy(Authentication caller) {
        return AuthorityUtils.authorityListToSet(caller.getAuthorities()).contains(name());
    }

    String demand() {
        return "this needs the " + name().toLowerCase(Locale.ROOT) + " role";
    }
}
