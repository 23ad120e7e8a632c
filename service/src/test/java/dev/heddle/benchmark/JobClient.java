package dev.heddle.benchmark;

import dev.heddle.model.traffic.Collective;
import dev.heddle.rig.Rest;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A scheduler's calls to a running Heddle. */
record JobClient(Rest rest) {
    private static final String JOBS = Launch.SUBNET + "/jobs";

    /** Returns once the job's routes are installed. */
    void create(String id, Collective.Pattern pattern, List<String> hosts) {
        String job = JsonMapper.shared().writeValueAsString(Map.of("hosts", hosts, "pattern", pattern.name()));
        String state =
                rest.post(JOBS + "?jobId=" + id, job).json().required("state").asString();
        if (!state.equals("ROUTED")) {
            throw new AssertionError("job " + id + " is " + state);
        }
    }

    void delete(String id) {
        rest.delete(JOBS + "/" + id).text();
    }

    void optimize() {
        rest.post(JOBS + ":optimize", "{}").text();
    }

    /** Weighted by ports. */
    double meanSpeed() {
        double sum = 0;
        int ports = 0;
        for (JsonNode job : rest.list(JOBS, "jobs")) {
            for (JsonNode rail : job.required("rails")) {
                sum += rail.required("ports").size() * job.required("speed").asDouble();
                ports += rail.required("ports").size();
            }
        }
        return sum / ports;
    }
}
