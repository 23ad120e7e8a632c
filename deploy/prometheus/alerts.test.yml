# For `promtool test rules`. The managers a and b are a pair, and each subnet is named after what happens to it.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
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

  - name: a flapping link, and a host that reboots
    interval: 1m
    input_series:
      - {series: 'infiniband_switch_port_link_downed_total{instance="a", subnet="flapping", guid="0xa", port="1"}', values: 0+1x30}
      - {series: 'infiniband_switch_port_link_downed_total{instance="b", subnet="flapping", guid="0xa", port="1"}', values: 0+1x30}
      - {series: 'infiniband_switch_port_link_downed_total{instance="a", subnet="reboot", guid="0xa", port="1"}', values: 4+0x9 5 6+0x19}
      - {series: 'heddle_held_links{instance="a", subnet="flapping"}', values: 1+0x30}
      - {series: 'heddle_held_links{instance="a", subnet="reboot"}', values: 0+0x30}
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
      - {series: 'heddle_unhealthy_links{instance="a", subnet="slow", symptom="degraded"}', values: 2+0x30}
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
