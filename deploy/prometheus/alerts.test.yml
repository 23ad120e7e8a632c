# For `promtool test rules`. The managers a and b are a pair, and each subnet is named after what happens to it.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a reload is refused
    interval: 1m
    input_series:
      - {series: 'heddle_settings_reload_failed{instance="left"}', values: 1+0x10}
      - {series: 'heddle_settings_reload_failed{instance="mended"}', values: 1 1 0+0x8}
    alert_rule_test:
      - alertname: HeddleReloadFailed
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: left}
            exp_annotations:
              summary: Heddle at left has refused its configuration, and may not start with it either.

  - name: no master
    interval: 1m
    input_series:
      - {series: 'heddle_manager_state{instance="a", subnet="orphaned", state="master"}', values: 0+0x30}
      - {series: 'heddle_other_managers{instance="a", subnet="orphaned", state="master"}', values: 0+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="failover", state="master"}', values: 1 1 0+0x28}
      - {series: 'heddle_other_managers{instance="a", subnet="failover", state="master"}', values: 0+0x30}
      - {series: 'heddle_manager_state{instance="b", subnet="failover", state="master"}', values: 0 0 0 1+0x27}
      - {series: 'heddle_other_managers{instance="b", subnet="failover", state="master"}', values: 1 1 0+0x28}
      - {series: 'heddle_manager_state{instance="a", subnet="observed", state="master"}', values: 0+0x30}
      - {series: 'heddle_other_managers{instance="a", subnet="observed", state="master"}', values: 1+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="twin", state="master"}', values: 0+0x30}
      - {series: 'heddle_other_managers{instance="a", subnet="twin", state="master"}', values: 0+0x30}
      - {series: 'heddle_subnet_simulated{instance="a", subnet="twin"}', values: 1+0x30}
    alert_rule_test:
      - alertname: HeddleNoMaster
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, subnet: orphaned}
            exp_annotations:
              summary: No master is known on subnet orphaned.
              description: Traffic flows on, but no fault is repaired and no new host comes up.
      - {alertname: HeddleNoMaster, eval_time: 0m, exp_alerts: []}

  - name: the database goes away, and then the master
    interval: 1m
    input_series:
      - {series: 'heddle_policy_problems{instance="b", subnet="lost", kind="store_unavailable"}', values: 1+0x30}
      - {series: 'heddle_policy_problems{instance="b", subnet="lost", kind="policy_in_doubt"}', values: 0+0x4 1+0x20}
      - {series: 'heddle_policy_problems{instance="b", subnet="blip", kind="store_unavailable"}', values: 0 1 0+0x28}
    alert_rule_test:
      - alertname: HeddleStoreProblem
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, instance: b, subnet: lost, kind: store_unavailable}
            exp_annotations:
              summary: The stored policy of subnet lost has a problem on b (store_unavailable).
              description: /v1/subnets/lost explains it.
      - {alertname: HeddlePolicyInDoubt, eval_time: 3m, exp_alerts: []}
      - alertname: HeddlePolicyInDoubt
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, subnet: lost}
            exp_annotations:
              summary: The master of subnet lost does not know the current partitions.
              description: Keys in place stay, but a host that restarts gets none. /v1/subnets/lost says why.

  - name: a tenant starts a manager, on a fabric with default keys
    interval: 1m
    input_series:
      - {series: 'heddle_key_problems{instance="a", subnet="real", kind="unlisted_manager"}', values: 0 0 1+0x40}
      - {series: 'heddle_key_problems{instance="b", subnet="real", kind="unlisted_manager"}', values: 0 0 1+0x40}
      - {series: 'heddle_key_problems{instance="a", subnet="real", kind="default_keys"}', values: 1+0x40}
      - {series: 'heddle_key_problems{instance="a", subnet="demo", kind="default_keys"}', values: 1+0x40}
      - {series: 'heddle_subnet_simulated{instance="a", subnet="demo"}', values: 1+0x40}
    alert_rule_test:
      - {alertname: HeddleUnlistedManager, eval_time: 1m, exp_alerts: []}
      - alertname: HeddleUnlistedManager
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: real}
            exp_annotations:
              summary: A manager that may not be master runs on subnet real.
              description: It is not handed the fabric. /v1/subnets/real names its port.
      - alertname: HeddleKeyProblem
        eval_time: 32m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, subnet: real, kind: default_keys}
            exp_annotations:
              summary: The keys of subnet real have a problem on a (default_keys).
              description: /v1/subnets/real says what to set.

  - name: one manager stops, and then the other
    interval: 1m
    input_series:
      - {series: 'up{job="heddle", instance="a"}', values: 0+0x30}
      - {series: 'up{job="heddle", instance="b"}', values: 1+0x9 0+0x9}
    alert_rule_test:
      - alertname: HeddleUnreachable
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, job: heddle, instance: a}
            exp_annotations:
              summary: Prometheus cannot scrape heddle at a.
      - {alertname: HeddleNoMaster, eval_time: 5m, exp_alerts: []}
      - alertname: HeddleNoMaster
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No master is known, as no manager answers.
              description: Traffic flows on, but no fault is repaired and no new host comes up.

  - name: unexpected master
    interval: 1m
    input_series:
      - {series: 'heddle_manager_state{instance="a", subnet="split", state="master"}', values: 1+0x30}
      - {series: 'heddle_manager_state{instance="b", subnet="split", state="master"}', values: 1+0x30}
      - {series: 'heddle_subnet_simulated{instance="a", subnet="split"}', values: 0+0x30}
      - {series: 'heddle_subnet_simulated{instance="b", subnet="split"}', values: 0+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="contested", state="master"}', values: 1+0x30}
      - {series: 'heddle_other_managers{instance="a", subnet="contested", state="master"}', values: 1+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="deposed", state="master"}', values: 0+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="deposed", state="standby"}', values: 1+0x30}
      - {series: 'heddle_other_managers{instance="a", subnet="deposed", state="master"}', values: 1+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="pair", state="master"}', values: 1+0x30}
      - {series: 'heddle_other_managers{instance="a", subnet="pair", state="master"}', values: 0+0x30}
      - {series: 'heddle_manager_state{instance="b", subnet="pair", state="master"}', values: 0+0x30}
      - {series: 'heddle_manager_state{instance="b", subnet="pair", state="standby"}', values: 1+0x30}
      - {series: 'heddle_other_managers{instance="b", subnet="pair", state="master"}', values: 1+0x30}
      - {series: 'heddle_subnet_simulated{instance="a", subnet="pair"}', values: 0+0x30}
      - {series: 'heddle_subnet_simulated{instance="b", subnet="pair"}', values: 0+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="observed", state="master"}', values: 0+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="observed", state="standby"}', values: 0+0x30}
      - {series: 'heddle_other_managers{instance="a", subnet="observed", state="master"}', values: 1+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="twins", state="master"}', values: 1+0x30}
      - {series: 'heddle_manager_state{instance="b", subnet="twins", state="master"}', values: 1+0x30}
      - {series: 'heddle_subnet_simulated{instance="a", subnet="twins"}', values: 1+0x30}
      - {series: 'heddle_subnet_simulated{instance="b", subnet="twins"}', values: 1+0x30}
    alert_rule_test:
      - {alertname: HeddleUnexpectedMaster, eval_time: 1m, exp_alerts: []}
      - alertname: HeddleUnexpectedMaster
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, subnet: split}
            exp_annotations:
              summary: Subnet split has a second master, or one that is not a monitored Heddle.
              description: /v1/subnets/split/managers names its port.
          - exp_labels: {severity: critical, subnet: contested}
            exp_annotations:
              summary: Subnet contested has a second master, or one that is not a monitored Heddle.
              description: /v1/subnets/contested/managers names its port.
          - exp_labels: {severity: critical, subnet: deposed}
            exp_annotations:
              summary: Subnet deposed has a second master, or one that is not a monitored Heddle.
              description: /v1/subnets/deposed/managers names its port.

  - name: unsound routing, on the demo too
    interval: 1m
    input_series:
      - {series: 'heddle_routing_verdict{instance="a", subnet="default", outcome="unsound"}', values: 1+0x30}
      - {series: 'heddle_subnet_simulated{instance="a", subnet="default"}', values: 1+0x30}
      - {series: 'heddle_routing_verdict{instance="a", subnet="repaired", outcome="unsound"}', values: 0 0 0 0 1 1 0}
      - {series: 'heddle_routing_verdict{instance="a", subnet="twin", outcome="unsound"}', values: 1+0x30}
      - {series: 'heddle_subnet_simulated{instance="a", subnet="twin"}', values: 1+0x30}
    alert_rule_test:
      - alertname: HeddleUnsoundRouting
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, subnet: default}
            exp_annotations:
              summary: The tables of subnet default lose packets or can deadlock.
              description: /v1/subnets/default/routing shows the witness.

  - name: unsound routing pages only if hosts are affected
    interval: 1m
    input_series:
      - {series: 'heddle_routing_verdict{instance="a", subnet="spines", outcome="unsound"}', values: 1+0x30}
      - {series: 'heddle_routing_hosts_affected{instance="a", subnet="spines"}', values: 0+0x30}
      - {series: 'heddle_routing_verdict{instance="a", subnet="hosts", outcome="unsound"}', values: 1+0x30}
      - {series: 'heddle_routing_hosts_affected{instance="a", subnet="hosts"}', values: 1+0x30}
      - {series: 'heddle_routing_verdict{instance="b", subnet="hosts", outcome="unsound"}', values: 0+0x30}
      - {series: 'heddle_routing_hosts_affected{instance="b", subnet="hosts"}', values: 0+0x30}
    alert_rule_test:
      - alertname: HeddleUnsoundRouting
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, subnet: hosts}
            exp_annotations:
              summary: The tables of subnet hosts lose packets or can deadlock.
              description: /v1/subnets/hosts/routing shows the witness.

  - name: a hole beside adaptive switches pages although the verdict is unknown
    interval: 1m
    input_series:
      - {series: 'heddle_routing_verdict{instance="a", subnet="hole", outcome="unsound"}', values: 0+0x30}
      - {series: 'heddle_routing_verdict{instance="a", subnet="hole", outcome="unknown"}', values: 1+0x30}
      - {series: 'heddle_routing_hosts_affected{instance="a", subnet="hole"}', values: 1+0x30}
      - {series: 'heddle_routing_verdict{instance="a", subnet="whole", outcome="unknown"}', values: 1+0x30}
      - {series: 'heddle_routing_hosts_affected{instance="a", subnet="whole"}', values: 0+0x30}
    alert_rule_test:
      - alertname: HeddleUnsoundRouting
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, subnet: hole}
            exp_annotations:
              summary: The tables of subnet hole lose packets or can deadlock.
              description: /v1/subnets/hole/routing shows the witness.

  - name: adaptive switches
    interval: 1m
    input_series:
      - {series: 'heddle_fabric_problems{instance="a", subnet="quantum", kind="adaptive_routing"}', values: 3+0x30}
      - {series: 'heddle_fabric_problems{instance="b", subnet="quantum", kind="adaptive_routing"}', values: 3+0x30}
      - {series: 'heddle_fabric_problems{instance="a", subnet="rewritten", kind="adaptive_routing"}', values: 3 3 0+0x28}
      - {series: 'heddle_fabric_problems{instance="a", subnet="planes", kind="duplicate_guid"}', values: 3+0x30}
    alert_rule_test:
      - alertname: HeddleAdaptiveSwitches
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: quantum}
            exp_annotations:
              summary: Subnet quantum has 3 switch(es) that may route adaptively, so its routes are not proved and no drain completes.
              description: /v1/subnets/quantum lists them.

  - name: a subnet that stays down
    interval: 1m
    input_series:
      - {series: 'heddle_subnet_up{instance="a", subnet="stuck"}', values: 0+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="stuck", state="master"}', values: 1+0x30}
      - {series: 'heddle_subnet_up{instance="b", subnet="stuck"}', values: 0+0x30}
      - {series: 'heddle_manager_state{instance="b", subnet="stuck", state="master"}', values: 0+0x30}
    alert_rule_test:
      - {alertname: HeddleSubnetNotUp, eval_time: 4m, exp_alerts: []}
      - alertname: HeddleSubnetNotUp
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, subnet: stuck}
            exp_annotations:
              summary: The master of subnet stuck cannot bring all of it up.
              description: /v1/subnets/stuck lists the problems.

  - name: failing sweeps
    interval: 1m
    input_series:
      - {series: 'heddle_sweeps_total{instance="a", subnet="failing", outcome="failed"}', values: 0+1x10 10+0x20}
      - {series: 'heddle_sweeps_total{instance="a", subnet="once", outcome="incomplete"}', values: 0 0 1+0x28}
      - {series: 'heddle_sweeps_total{instance="a", subnet="once", outcome="succeeded"}', values: 0+6x30}
    alert_rule_test:
      - alertname: HeddleSweepsFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, subnet: failing}
            exp_annotations:
              summary: Sweeps of subnet failing keep failing on a.
              description: /v1/subnets/failing/sweeps says why.
      - {alertname: HeddleSweepsFailing, eval_time: 25m, exp_alerts: []}

  - name: errors that rise, and errors from long ago
    interval: 1m
    input_series:
      - {series: 'infiniband_switch_port_symbol_error_total{instance="a", subnet="s", guid="0xa", port="1"}', values: 0+5x30}
      - {series: 'infiniband_switch_port_link_error_recovery_total{instance="a", subnet="s", guid="0xa", port="1"}', values: 0+0x30}
      - {series: 'infiniband_switch_port_receive_errors_total{instance="a", subnet="s", guid="0xa", port="1"}', values: 0+0x30}
      - {series: 'infiniband_switch_port_local_link_integrity_errors_total{instance="a", subnet="s", guid="0xa", port="1"}', values: 0+0x30}
      - {series: 'infiniband_switch_port_excessive_buffer_overrun_errors_total{instance="a", subnet="s", guid="0xa", port="1"}', values: 0+0x30}
      - {series: 'infiniband_switch_uplink_info{instance="a", subnet="s", guid="0xa", port="1", switch="leaf0", uplink="spine0"}', values: 1+0x30}
      - {series: 'infiniband_hca_port_symbol_error_total{instance="a", subnet="s", guid="0xb", port="1"}', values: 0+0x30}
      - {series: 'infiniband_hca_port_link_error_recovery_total{instance="a", subnet="s", guid="0xb", port="1"}', values: 0+0x30}
      - {series: 'infiniband_hca_port_receive_errors_total{instance="a", subnet="s", guid="0xb", port="1"}', values: 0+5x30}
      - {series: 'infiniband_hca_port_local_link_integrity_errors_total{instance="a", subnet="s", guid="0xb", port="1"}', values: 0+0x30}
      - {series: 'infiniband_hca_port_excessive_buffer_overrun_errors_total{instance="a", subnet="s", guid="0xb", port="1"}', values: 0+0x30}
      - {series: 'infiniband_hca_uplink_info{instance="a", subnet="s", guid="0xb", port="1", hca="node1", uplink="leaf0"}', values: 1+0x30}
      - {series: 'infiniband_switch_port_symbol_error_total{instance="a", subnet="s", guid="0xc", port="1"}', values: 900+0x30}
      - {series: 'infiniband_switch_port_link_error_recovery_total{instance="a", subnet="s", guid="0xc", port="1"}', values: 0+0x30}
      - {series: 'infiniband_switch_port_receive_errors_total{instance="a", subnet="s", guid="0xc", port="1"}', values: 0+0x30}
      - {series: 'infiniband_switch_port_local_link_integrity_errors_total{instance="a", subnet="s", guid="0xc", port="1"}', values: 0+0x30}
      - {series: 'infiniband_switch_port_excessive_buffer_overrun_errors_total{instance="a", subnet="s", guid="0xc", port="1"}', values: 0+0x30}
      - {series: 'infiniband_switch_uplink_info{instance="a", subnet="s", guid="0xc", port="1", switch="leaf1", uplink="spine0"}', values: 1+0x30}
      # From minute 11 on, the host's link is acknowledged.
      - {series: 'heddle_port_silenced{instance="a", subnet="s", guid="0xb", port="1"}', values: _x11 1+0x19}
    alert_rule_test:
      - alertname: HeddleLinkErrors
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: s, guid: "0xa", port: "1", switch: leaf0, uplink: spine0}
            exp_annotations:
              summary: Port 1 of leaf0 counts errors on its link to spine0.
          - exp_labels: {severity: warning, subnet: s, guid: "0xb", port: "1", hca: node1, uplink: leaf0}
            exp_annotations:
              summary: Port 1 of node1 counts errors on its link to leaf0.
      - alertname: HeddleLinkErrors
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: s, guid: "0xa", port: "1", switch: leaf0, uplink: spine0}
            exp_annotations:
              summary: Port 1 of leaf0 counts errors on its link to spine0.

  - name: a flapping link, and a host that reboots
    interval: 1m
    input_series:
      - {series: 'infiniband_switch_port_link_downed_total{instance="a", subnet="flapping", guid="0xa", port="1"}', values: 0+1x30}
      - {series: 'infiniband_switch_port_link_downed_total{instance="b", subnet="flapping", guid="0xa", port="1"}', values: 0+1x30}
      - {series: 'infiniband_switch_port_link_downed_total{instance="a", subnet="reboot", guid="0xa", port="1"}', values: 4+0x9 5 6+0x19}
      - {series: 'infiniband_switch_port_link_downed_total{instance="a", subnet="undrained", guid="0xa", port="1"}', values: 0+1x9 9+0x20}
      - {series: 'heddle_port_silenced{instance="a", subnet="undrained", guid="0xa", port="1"}', values: 1+0x9 stale}
      - {series: 'heddle_link_holds{instance="a", subnet="flapping", cause="flapping", state="held"}', values: 1+0x30}
      - {series: 'heddle_link_holds{instance="a", subnet="reboot", cause="flapping", state="held"}', values: 0+0x30}
      - {series: 'heddle_link_holds{instance="a", subnet="erroring", cause="errors", state="held"}', values: 1+0x30}
    alert_rule_test:
      - alertname: HeddleLinkFlapping
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: flapping, guid: "0xa", port: "1"}
            exp_annotations:
              summary: The link on port 1 of switch 0xa keeps going down.
      - alertname: HeddleLinksHeld
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: flapping}
            exp_annotations:
              summary: Subnet flapping routes around 1 link(s) that flap or cannot be configured.
              description: /v1/subnets/flapping lists them.

  - name: slow links
    interval: 1m
    input_series:
      - {series: 'heddle_unhealthy_links{instance="a", subnet="slow", symptom="degraded"}', values: 3+0x30}
      - {series: 'heddle_unhealthy_links_silenced{instance="a", subnet="slow", symptom="degraded"}', values: 1+0x30}
      - {series: 'heddle_unhealthy_links{instance="a", subnet="known", symptom="degraded"}', values: 1+0x30}
      - {series: 'heddle_unhealthy_links_silenced{instance="a", subnet="known", symptom="degraded"}', values: 1+0x30}
      - {series: 'heddle_unhealthy_links{instance="a", subnet="busy", symptom="degraded"}', values: 0+0x30}
      - {series: 'heddle_unhealthy_links{instance="a", subnet="busy", symptom="congested"}', values: 1+0x30}
    alert_rule_test:
      - {alertname: HeddleLinksSlow, eval_time: 5m, exp_alerts: []}
      - alertname: HeddleLinksSlow
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: slow}
            exp_annotations:
              summary: Subnet slow has 2 link(s) below the width or speed that both ends support.
              description: /v1/subnets/slow/unhealthyLinks lists them.

  - name: links that count errors
    interval: 1m
    input_series:
      - {series: 'heddle_link_holds{instance="a", subnet="held", cause="errors", state="held"}', values: 2+0x30}
      - {series: 'heddle_link_holds{instance="a", subnet="held", cause="errors", state="capped"}', values: 0+0x30}
      - {series: 'heddle_link_holds{instance="a", subnet="storm", cause="errors", state="capped"}', values: 3+0x30}
      - {series: 'heddle_link_holds{instance="a", subnet="storm", cause="errors", state="needed"}', values: 1+0x30}
      - {series: 'heddle_link_holds{instance="a", subnet="flapping", cause="flapping", state="held"}', values: 1+0x30}
      - {series: 'heddle_link_holds{instance="a", subnet="flapping", cause="flapping", state="needed"}', values: 1+0x30}
      - {series: 'heddle_link_holds{instance="a", subnet="twin", cause="errors", state="held"}', values: 1+0x30}
      - {series: 'heddle_subnet_simulated{instance="a", subnet="twin"}', values: 1+0x30}
    alert_rule_test:
      - alertname: HeddleLinksHeldForErrors
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: held}
            exp_annotations:
              summary: Subnet held routes around 2 link(s) that count errors.
              description: /v1/subnets/held says why and until when. Clean or replace their cables.
      - alertname: HeddleBadLinksInUse
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, subnet: storm}
            exp_annotations:
              summary: Subnet storm still uses 4 link(s) that count errors, since a cap is reached or there is no other way.
              description: /v1/subnets/storm says which it is.

  - name: lost switches, as a pair, a lagging standby, an observer and a twin see them
    interval: 1m
    input_series:
      - {series: 'heddle_missing{instance="a", subnet="pair", kind="switch", state="lost"}', values: 1+0x30}
      - {series: 'heddle_missing{instance="b", subnet="pair", kind="switch", state="lost"}', values: 1+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="pair", state="master"}', values: 1+0x30}
      - {series: 'heddle_manager_state{instance="b", subnet="pair", state="master"}', values: 0+0x30}
      - {series: 'heddle_missing{instance="a", subnet="mended", kind="switch", state="lost"}', values: 0+0x30}
      - {series: 'heddle_missing{instance="b", subnet="mended", kind="switch", state="lost"}', values: 1+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="mended", state="master"}', values: 1+0x30}
      - {series: 'heddle_manager_state{instance="b", subnet="mended", state="master"}', values: 0+0x30}
      - {series: 'heddle_missing{instance="a", subnet="observed", kind="switch", state="lost"}', values: 2+0x30}
      - {series: 'heddle_manager_state{instance="a", subnet="observed", state="master"}', values: 0+0x30}
      - {series: 'heddle_missing{instance="a", subnet="upkeep", kind="switch", state="drained"}', values: 9+0x30}
      - {series: 'heddle_missing{instance="a", subnet="upkeep", kind="switch", state="acknowledged"}', values: 1+0x30}
      - {series: 'heddle_missing{instance="a", subnet="upkeep", kind="switch", state="replaced"}', values: 1+0x30}
      - {series: 'heddle_missing{instance="a", subnet="twin", kind="switch", state="lost"}', values: 1+0x30}
      - {series: 'heddle_subnet_simulated{instance="a", subnet="twin"}', values: 1+0x30}
    alert_rule_test:
      - {alertname: HeddleSwitchesLost, eval_time: 1m, exp_alerts: []}
      - alertname: HeddleSwitchesLost
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, subnet: pair}
            exp_annotations:
              summary: Subnet pair has lost 1 switch(es).
              description: /v1/subnets/pair/missing lists them.
          - exp_labels: {severity: critical, subnet: observed}
            exp_annotations:
              summary: Subnet observed has lost 2 switch(es).
              description: /v1/subnets/observed/missing lists them.

  - name: lost hosts and links, and a host that reboots
    interval: 1m
    input_series:
      - {series: 'heddle_missing{instance="a", subnet="dark", kind="host", state="lost"}', values: 18+0x30}
      - {series: 'heddle_missing{instance="a", subnet="reboot", kind="host", state="lost"}', values: 1+0x10 0+0x20}
      - {series: 'heddle_missing{instance="a", subnet="cut", kind="link", state="lost"}', values: 1+0x30}
    alert_rule_test:
      - {alertname: HeddleHostsLost, eval_time: 10m, exp_alerts: []}
      - alertname: HeddleHostsLost
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: dark}
            exp_annotations:
              summary: Subnet dark has lost an adapter of 18 host(s).
              description: /v1/subnets/dark/missing lists them.
      - alertname: HeddleLinksLost
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: cut}
            exp_annotations:
              summary: Subnet cut has lost 1 link(s) between nodes that are still there.
              description: /v1/subnets/cut/missing lists them.

  - name: cabling faults
    interval: 1m
    input_series:
      - {series: 'heddle_cabling_faults{instance="a", subnet="swapped", kind="moved"}', values: 2+0x30}
      - {series: 'heddle_cabling_faults{instance="a", subnet="swapped", kind="slow"}', values: 1+0x30}
      - {series: 'heddle_cabling_faults{instance="b", subnet="swapped", kind="moved"}', values: 2+0x30}
      - {series: 'heddle_cabling_faults{instance="a", subnet="right", kind="moved"}', values: 0+0x30}
    alert_rule_test:
      - {alertname: HeddleCablingFaults, eval_time: 10m, exp_alerts: []}
      - alertname: HeddleCablingFaults
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: swapped}
            exp_annotations:
              summary: Subnet swapped has 3 cable(s) that differ from the expected topology.
              description: /v1/subnets/swapped/cablingFaults lists them.

  - name: members that stay unapplied
    interval: 1m
    input_series:
      - {series: 'heddle_partition_members{instance="a", subnet="full", state="table_full"}', values: 2+0x30}
      - {series: 'heddle_partition_members_replaced{instance="a", subnet="full"}', values: 0+0x30}
      - {series: 'heddle_partition_members{instance="a", subnet="swapped", state="pending"}', values: 0+0x30}
      - {series: 'heddle_partition_members_replaced{instance="a", subnet="swapped"}', values: 1+0x30}
      - {series: 'heddle_partition_members{instance="a", subnet="busy", state="pending"}', values: 5 5 0+0x28}
      - {series: 'heddle_partition_members_replaced{instance="a", subnet="busy"}', values: 0+0x30}
      - {series: 'heddle_partition_members{instance="a", subnet="busy", state="absent"}', values: 4+0x30}
      - {series: 'heddle_partition_members{instance="a", subnet="busy", state="applied"}', values: 90+0x30}
    alert_rule_test:
      - alertname: HeddleMembersUnapplied
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: full}
            exp_annotations:
              summary: Subnet full has 2 member(s) of partitions that are not in effect.
              description: /v1/subnets/full/partitions counts them, and each partition's members say why.
          - exp_labels: {severity: warning, subnet: swapped}
            exp_annotations:
              summary: Subnet swapped has 1 member(s) of partitions that are not in effect.
              description: /v1/subnets/swapped/partitions counts them, and each partition's members say why.

  - name: a forgotten drain
    interval: 1m
    input_series:
      - {series: 'heddle_drain_oldest_age_seconds{instance="a", subnet="old"}', values: 259000+60x30}
      - {series: 'heddle_drain_oldest_age_seconds{instance="b", subnet="old"}', values: 259000+60x30}
      - {series: 'heddle_drain_oldest_age_seconds{instance="a", subnet="fresh"}', values: 0+60x30}
    alert_rule_test:
      - {alertname: HeddleDrainForgotten, eval_time: 3m, exp_alerts: []}
      - alertname: HeddleDrainForgotten
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: warning, subnet: old}
            exp_annotations:
              summary: Subnet old has a drain that is over three days old.
              description: /v1/subnets/old/drains lists it. End it, or acknowledge its link or switch.

  - name: a host in two tenants
    interval: 1m
    input_series:
      - {series: 'heddle_fabric_problems{instance="a", subnet="mixed", kind="host_in_two_tenants"}', values: 1+0x30}
      - {series: 'heddle_fabric_problems{instance="a", subnet="apart", kind="host_in_two_tenants"}', values: 0+0x30}
    alert_rule_test:
      - alertname: HeddleHostInTwoTenants
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, subnet: mixed}
            exp_annotations:
              summary: A host of subnet mixed is in two exclusive partitions.
              description: /v1/subnets/mixed names it.

  - name: tenants in an open default partition
    interval: 1m
    input_series:
      - {series: 'heddle_fabric_problems{instance="a", subnet="open", kind="tenants_not_isolated"}', values: 1+0x30}
      - {series: 'heddle_fabric_problems{instance="a", subnet="mended", kind="tenants_not_isolated"}', values: 1+0x5 0+0x25}
    alert_rule_test:
      - alertname: HeddleTenantsNotIsolated
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical, subnet: open}
            exp_annotations:
              summary: The tenants of subnet open can reach each other.
              description: All hosts are full members of the default partition. Make them limited there.
