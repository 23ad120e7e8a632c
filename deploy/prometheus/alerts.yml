# The managers of a pair report on the same subnet, so most rules sum up over instances and give one alert.
groups:
  - name: heddle
    rules:
      # A simulation beside the first subnet is a rehearsal, in which faults are made on purpose.
      - record: heddle:rehearsal
        expr: heddle_subnet_simulated{subnet!="default"} == 1

      # Beside a master that is scraped, what another manager knows of the fabric may be a minute old.
      - record: heddle:bystander
        expr: >
          heddle_manager_state{state="master"} == 0 and on (cluster, subnet) heddle_manager_state{state="master"} == 1
          or heddle:rehearsal

      # The counters of a link that was drained or acknowledged rise in the rules' windows for a while after.
      - record: heddle:port_silenced:max15m
        expr: max by (cluster, subnet, guid, port) (max_over_time(heddle_port_silenced[15m]))

      - alert: HeddleUnreachable
        expr: up{job=~"heddle|heddle-ports"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Prometheus cannot scrape {{ $labels.job }} at {{ $labels.instance }}.

      - alert: HeddleReloadFailed
        expr: heddle_settings_reload_failed == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Heddle at {{ $labels.instance }} has refused its configuration, and may not start with it either.

      - alert: HeddleNoMaster
        expr: >
          max by (cluster, subnet) (
            (heddle_manager_state{state="master"} + heddle_other_managers{state="master"})
            unless on (instance, subnet) heddle:rehearsal
          ) == 0
          or max by (cluster) (up{job="heddle"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No master is known{{ with $labels.subnet }} on subnet {{ . }}{{ else }}, as no manager answers{{ end }}.
          description: Traffic flows on, but no fault is repaired and no new host comes up.

      - alert: HeddleUnexpectedMaster
        # Two of ours are master; or ours sees another master; or ours stand by, and the master is none of them.
        expr: >
          sum by (cluster, subnet) (heddle_manager_state{state="master"} and on (instance, subnet) heddle_subnet_simulated == 0) > 1
          or max by (cluster, subnet) (heddle_other_managers{state="master"} * heddle_manager_state{state="master"}) > 0
          or max by (cluster, subnet) (heddle_other_managers{state="master"} and on (instance, subnet) heddle_manager_state{state="standby"} == 1) > 0
            unless on (cluster, subnet) heddle_manager_state{state="master"} == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Subnet {{ $labels.subnet }} has a second master, or one that is not a monitored Heddle.
          description: /v1/subnets/{{ $labels.subnet }}/managers names its port.

      - alert: HeddleUnsoundRouting
        # OpenSM leaves spines without routes to one another, which is unsound and harms no host.
        # Beside adaptive switches, hosts can be affected while the outcome is unknown.
        expr: >
          max by (cluster, subnet) (
            (heddle_routing_hosts_affected or on (instance, subnet) heddle_routing_verdict{outcome="unsound"})
            unless on (instance, subnet) heddle:rehearsal
          ) == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The tables of subnet {{ $labels.subnet }} lose packets or can deadlock.
          description: /v1/subnets/{{ $labels.subnet }}/routing shows the witness.

      - alert: HeddleAdaptiveSwitches
        expr: >
          max by (cluster, subnet) (
            heddle_fabric_problems{kind="adaptive_routing"} unless on (instance, subnet) heddle:rehearsal
          ) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Subnet {{ $labels.subnet }} has {{ $value }} switch(es) that may route adaptively, so its routes are not proved and no drain completes.
          description: /v1/subnets/{{ $labels.subnet }} lists them.

      - alert: HeddleSubnetNotUp
        expr: >
          (heddle_subnet_up == 0 and on (instance, subnet) heddle_manager_state{state="master"} == 1)
          unless on (instance, subnet) heddle:rehearsal
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The master of subnet {{ $labels.subnet }} cannot bring all of it up.
          description: /v1/subnets/{{ $labels.subnet }} lists the problems.

      - alert: HeddlePolicyInDoubt
        expr: >
          max by (cluster, subnet) (
            heddle_policy_problems{kind="policy_in_doubt"} unless on (instance, subnet) heddle:rehearsal
          ) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The master of subnet {{ $labels.subnet }} does not know the current partitions.
          description: Keys in place stay, but a host that restarts gets none. /v1/subnets/{{ $labels.subnet }} says why.

      - alert: HeddleStoreProblem
        expr: heddle_policy_problems{kind!="policy_in_doubt"} > 0 unless on (instance, subnet) heddle:rehearsal
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: The stored policy of subnet {{ $labels.subnet }} has a problem on {{ $labels.instance }} ({{ $labels.kind }}).
          description: /v1/subnets/{{ $labels.subnet }} explains it.

      - alert: HeddleUnlistedManager
        expr: max by (cluster, subnet) (heddle_key_problems{kind="unlisted_manager"} unless on (instance, subnet) heddle:rehearsal) > 0
        labels: {severity: warning}
        annotations:
          summary: A manager that may not be master runs on subnet {{ $labels.subnet }}.
          description: It is not handed the fabric. /v1/subnets/{{ $labels.subnet }} names its port.

      - alert: HeddleKeyProblem
        expr: heddle_key_problems{kind!="unlisted_manager"} > 0 unless on (instance, subnet) heddle_subnet_simulated == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The keys of subnet {{ $labels.subnet }} have a problem on {{ $labels.instance }} ({{ $labels.kind }}).
          description: /v1/subnets/{{ $labels.subnet }} says what to set.

      - alert: HeddleSweepsFailing
        expr: >
          sum by (cluster, instance, subnet) (increase(heddle_sweeps_total{outcome=~"failed|incomplete"}[10m])) >= 3
          unless on (instance, subnet) heddle:rehearsal
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Sweeps of subnet {{ $labels.subnet }} keep failing on {{ $labels.instance }}.
          description: /v1/subnets/{{ $labels.subnet }}/sweeps says why.

      # Each end of a link, under the names of both. Transmit discards are left out, as any rebooting host causes some.
      - record: heddle:port_errors:increase10m
        expr: >
          max by (cluster, subnet, guid, port, switch, uplink, uplink_port) (
            (
              increase(infiniband_switch_port_symbol_error_total[10m])
              + increase(infiniband_switch_port_link_error_recovery_total[10m])
              + increase(infiniband_switch_port_receive_errors_total[10m])
              + increase(infiniband_switch_port_local_link_integrity_errors_total[10m])
              + increase(infiniband_switch_port_excessive_buffer_overrun_errors_total[10m]) > 0
            ) * on (instance, subnet, guid, port) group_left (switch, uplink, uplink_port) infiniband_switch_uplink_info
            unless on (instance, subnet) heddle:rehearsal
          )
      - record: heddle:port_errors:increase10m
        expr: >
          max by (cluster, subnet, guid, port, hca, uplink, uplink_port) (
            (
              increase(infiniband_hca_port_symbol_error_total[10m])
              + increase(infiniband_hca_port_link_error_recovery_total[10m])
              + increase(infiniband_hca_port_receive_errors_total[10m])
              + increase(infiniband_hca_port_local_link_integrity_errors_total[10m])
              + increase(infiniband_hca_port_excessive_buffer_overrun_errors_total[10m]) > 0
            ) * on (instance, subnet, guid, port) group_left (hca, uplink, uplink_port) infiniband_hca_uplink_info
            unless on (instance, subnet) heddle:rehearsal
          )

      - alert: HeddleLinkErrors
        expr: heddle:port_errors:increase10m > 10 unless on (cluster, subnet, guid, port) heddle:port_silenced:max15m
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Port {{ $labels.port }} of {{ or $labels.switch $labels.hca }} counts errors on its link to {{ $labels.uplink }}.

      - alert: HeddleLinkFlapping
        # A host that reboots takes its link down twice. The link's names are not asked for, as it may be down now.
        expr: >
          max by (cluster, subnet, guid, port) (
            increase(infiniband_switch_port_link_downed_total[15m]) unless on (instance, subnet) heddle:rehearsal
          ) >= 3
          unless heddle:port_silenced:max15m
        labels: {severity: warning}
        annotations:
          summary: The link on port {{ $labels.port }} of switch {{ $labels.guid }} keeps going down.

      - alert: HeddleLinksHeld
        expr: >
          max by (cluster, subnet) (
            sum without (cause) (heddle_link_holds{state="held", cause!="errors"})
            unless on (instance, subnet) heddle:rehearsal
          ) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Subnet {{ $labels.subnet }} routes around {{ $value }} link(s) that flap or cannot be configured.
          description: /v1/subnets/{{ $labels.subnet }} lists them.

      - alert: HeddleLinksSlow
        expr: >
          max by (cluster, subnet) (
            heddle_unhealthy_links{symptom="degraded"} - heddle_unhealthy_links_silenced{symptom="degraded"}
            unless on (instance, subnet) heddle:rehearsal
          ) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Subnet {{ $labels.subnet }} has {{ $value }} link(s) below the width or speed that both ends support.
          description: /v1/subnets/{{ $labels.subnet }}/unhealthyLinks lists them.

      - alert: HeddleLinksHeldForErrors
        expr: >
          max by (cluster, subnet) (
            heddle_link_holds{state="held", cause="errors"}
            unless on (instance, subnet) heddle:bystander
          ) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Subnet {{ $labels.subnet }} routes around {{ $value }} link(s) that count errors.
          description: /v1/subnets/{{ $labels.subnet }} says why and until when. Clean or replace their cables.

      - alert: HeddleBadLinksInUse
        expr: >
          max by (cluster, subnet) (
            sum without (state) (heddle_link_holds{cause="errors", state!="held"})
            unless on (instance, subnet) heddle:bystander
          ) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Subnet {{ $labels.subnet }} still uses {{ $value }} link(s) that count errors, since a cap is reached or there is no other way.
          description: /v1/subnets/{{ $labels.subnet }} says which it is.

      - alert: HeddleSwitchesLost
        expr: >
          max by (cluster, subnet) (
            heddle_missing{kind="switch", state="lost"}
            unless on (instance, subnet) heddle:bystander
          ) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Subnet {{ $labels.subnet }} has lost {{ $value }} switch(es).
          description: /v1/subnets/{{ $labels.subnet }}/missing lists them.

      - alert: HeddleHostsLost
        # A host may take ten minutes to reboot.
        expr: >
          max by (cluster, subnet) (
            heddle_missing{kind="host", state="lost"}
            unless on (instance, subnet) heddle:bystander
          ) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Subnet {{ $labels.subnet }} has lost an adapter of {{ $value }} host(s).
          description: /v1/subnets/{{ $labels.subnet }}/missing lists them.

      - alert: HeddleLinksLost
        expr: >
          max by (cluster, subnet) (
            heddle_missing{kind="link", state="lost"}
            unless on (instance, subnet) heddle:bystander
          ) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Subnet {{ $labels.subnet }} has lost {{ $value }} link(s) between nodes that are still there.
          description: /v1/subnets/{{ $labels.subnet }}/missing lists them.

      - alert: HeddleCablingFaults
        expr: >
          max by (cluster, subnet) (
            sum without (kind) (heddle_cabling_faults)
            unless on (instance, subnet) heddle:bystander
          ) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Subnet {{ $labels.subnet }} has {{ $value }} cable(s) that differ from the expected topology.
          description: /v1/subnets/{{ $labels.subnet }}/cablingFaults lists them.

      - alert: HeddleMembersUnapplied
        # An absent member is a host that is off or yet to come, unless another adapter has its place.
        expr: >
          max by (cluster, subnet) (
            sum without (state) (heddle_partition_members{state!~"applied|absent"}) + heddle_partition_members_replaced
            unless on (instance, subnet) heddle:bystander
          ) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Subnet {{ $labels.subnet }} has {{ $value }} member(s) of partitions that are not in effect.
          description: /v1/subnets/{{ $labels.subnet }}/partitions counts them, and each partition's members say why.

      - alert: HeddleDrainForgotten
        expr: >
          max by (cluster, subnet) (
            heddle_drain_oldest_age_seconds unless on (instance, subnet) heddle:bystander
          ) > 3 * 86400
        labels: {severity: warning}
        annotations:
          summary: Subnet {{ $labels.subnet }} has a drain that is over three days old.
          description: /v1/subnets/{{ $labels.subnet }}/drains lists it. End it, or acknowledge its link or switch.

      - alert: HeddleHostInTwoTenants
        expr: >
          max by (cluster, subnet) (
            heddle_fabric_problems{kind="host_in_two_tenants"} unless on (instance, subnet) heddle:bystander
          ) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A host of subnet {{ $labels.subnet }} is in two exclusive partitions.
          description: /v1/subnets/{{ $labels.subnet }} names it.

      - alert: HeddleTenantsNotIsolated
        expr: >
          max by (cluster, subnet) (
            heddle_fabric_problems{kind="tenants_not_isolated"} unless on (instance, subnet) heddle:bystander
          ) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The tenants of subnet {{ $labels.subnet }} can reach each other.
          description: All hosts are full members of the default partition. Make them limited there.
