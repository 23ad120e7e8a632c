package dev.heddle.membership;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import java.util.List;

/** A port that is to join a group, with what its link can carry and the keys in its P_Key table. */
public record Applicant(Guid port, Mtu mtu, Rate rate, List<PKey> pKeys) {}
