# Heddle's settings, for `heddle serve --config`. docs/configuration.md says more about each.
# `heddle reload` or SIGHUP applies a change, or says that it needs a restart.
# A setting that is commented out shows its default, unless it is marked as an example.
# ${NAME} stands for an environment variable, which keeps secrets out of this file.
heddle:
  # The real fabric: true for the first port that is up, DEVICE:PORT such as mlx5_0:1, or a port GUID.
  umad: true
  # In place of umad, a simulation of an ibnetdiscover file or of a generated fabric.
  #topology: /etc/heddle/fabric.topo  # example
  #generate: fattree2:8  # example
  # The high half of every port's GID.
  #subnet-prefix: 0xfe80000000000000
  # OpenSM's node-name map, whose names stand in for node descriptions.
  #node-name-map: /etc/heddle/node-name-map  # example
  # OpenSM's prefix-routes.conf: the routers to other subnets.
  #prefix-routes-file: /etc/heddle/prefix-routes.conf  # example

  # Only read the fabric, beside another manager. A safe way to begin.
  #observe: false
  # Practise repairs in the background after the start, so that the first real one is quick.
  #drill: true

  # --- Election ---
  # From 0 to 15. The highest manager becomes master.
  #priority: 0
  # The key that the managers of one subnet share.
  #sm-key: 0x1
  # The ports that may be master, this manager's own among them.
  #allowed-managers: [0x0002c90300001235, 0x0002c90300001237]  # example
  # A standby takes over when more than this many polls in a row have failed.
  #master-poll-interval: 500ms
  #master-poll-retries: 2

  # --- Routing ---
  # The engines to try in turn; auto follows them in any case.
  #engine: [ftree, updn]  # example
  # The virtual lanes that routing may use. Unset, auto uses 1 and the others what the ports offer.
  #max-vls: 4  # example
  # Install tables whose only fault is a credit loop, which can deadlock the fabric.
  #allow-credit-loops: false
  # Each adapter port gets 2^lmc LIDs.
  #lmc: 0
  # The top switches for updn and ftree, as a list or in OpenSM's format.
  #root-guids: [0x0002c90200000090]  # example
  #root-guid-file: /etc/heddle/roots.conf  # example
  # The compute nodes and the I/O nodes, for ftree.
  #cn-guid-file: /etc/heddle/compute-nodes.conf  # example
  #io-guid-file: /etc/heddle/io-nodes.conf  # example
  # NVIDIA's port groups, which those three files may name.
  #port-groups-file: /etc/heddle/port-groups.conf  # example
  # For minhop, updn and dnup: the ports to route first, and those that count no load. For minhop: the costs of hops.
  #guid-routing-order-file: /etc/heddle/routing-order.conf  # example
  #port-prof-ignore-file: /etc/heddle/ignored-ports.conf  # example
  #hop-weights-file: /etc/heddle/hop-weights.conf  # example
  # For the engines torus-2QoS and file.
  #torus-config: /etc/heddle/torus-2QoS.conf  # example
  #lfts-file: /etc/heddle/opensm-lfts.dump  # example

  # --- Multicast ---
  # What the root of a tree minimises: max-hops or average-hops to the members.
  #multicast-root: max-hops  # example
  # Let a partition's IPv6 solicited-node groups share one multicast LID.
  #share-solicited-node-mlid: false

  # --- Hosts ---
  # What one port may hold in the SA, with its alias GUIDs; 0 for no limit.
  #max-groups-per-port: 2048
  #max-services-per-port: 1024
  #max-subscriptions-per-port: 64
  # The fourth byte of the alias GUIDs that the manager chooses.
  #sm-assigned-guid: 0x00

  # --- VLs, for all ports or only for adapters, switches or routers ---
  # The VL of each SL; the arbitration tables as VL:WEIGHT; and the 4,096-byte units of high priority in a row.
  #qos:  # example
  #  all: {sl2vl: "0,1,2,3", vlarb-high: "0:64", vlarb-low: "1:32,2:32,3:32", high-limit: 4}  # example

  # --- Ports, with the names and codes of OpenSM's options; docs/ports.md says when each takes effect ---
  # The speeds and widths that links may train to; 0 leaves ports as they are.
  #force-link-speed: 0
  #force-link-speed-ext: 0
  #force-link-width: 0
  #fdr10: 0
  # 1 to 5, for at most 1, 2, 4, 8 or 15 data VLs.
  #max-op-vls: 3  # example
  # The SL of traffic to and from the manager.
  #sm-sl: 0
  # Times, each a code for 4.096 us * 2^code. The leaf settings are for switch ports that lead to hosts.
  #subnet-timeout: 18
  #packet-life-time: 18
  #head-of-queue-lifetime: 18
  #leaf-head-of-queue-lifetime: 16
  # The discards in a row after which a VL counts as stalled.
  #vl-stall-count: 7
  #leaf-vl-stall-count: 7
  # The errors at which a port sends a trap, and whether to disable one that floods the manager with traps.
  #local-phy-errors-threshold: 8
  #overrun-errors-threshold: 8
  #babbling-port-policy: false

  # --- Congestion control by annex A10; OpenSM's cc_NAME is congestion-control.NAME ---
  #congestion-control.enabled: false
  #congestion-control.key: 0x0
  #congestion-control.max-outstanding-mads: 16
  # How switches mark packets. The control map says which of the others are written.
  #congestion-control.sw-cong-setting-control-map: 0
  #congestion-control.sw-cong-setting-victim-mask: 0x0
  #congestion-control.sw-cong-setting-credit-mask: 0x0
  #congestion-control.sw-cong-setting-threshold: 0
  #congestion-control.sw-cong-setting-packet-size: 0
  #congestion-control.sw-cong-setting-marking-rate: 0
  #congestion-control.sw-cong-setting-credit-starvation-threshold: 0
  #congestion-control.sw-cong-setting-credit-starvation-return-delay: "0:0"
  # How adapters slow down. The control map has a bit for each SL, and the lists have pairs of SL and value.
  #congestion-control.ca-cong-setting-port-control: 0
  #congestion-control.ca-cong-setting-control-map: 0
  #congestion-control.ca-cong-setting-ccti-timer: 0 150  # example
  #congestion-control.ca-cong-setting-ccti-increase: 0 1  # example
  #congestion-control.ca-cong-setting-ccti-min: 0 0  # example
  #congestion-control.ca-cong-setting-trigger-threshold: 0 10  # example
  #congestion-control.cct: "0:0,0:1,0:2"  # example

  # --- Links between switches that count errors ---
  # Route around them.
  #bad-links.hold: true
  # A link is bad at this many errors for each bit of its rate, if they are at least so many, within the window.
  #bad-links.error-rate: 1e-14
  #bad-links.min-errors: 10
  #bad-links.window: 12m
  # It returns after this long without an error. Each repeat doubles that, up to the second.
  #bad-links.probation: 30m
  #bad-links.max-probation: 24h
  # The most that is held of one switch's uplinks, and of all links between switches.
  #bad-links.max-uplink-share: 0.25
  #bad-links.max-fabric-share: 0.01

  # --- Protecting the fabric ---
  # The key that makes an SA request trusted; with 0x0, none is.
  #sa-key: 0x1
  # The key that ports demand of whoever configures them.
  #m-key: ${M_KEY}  # example
  # Derive each port's own key from it.
  #m-key-per-port: false
  # The keys that ports may still hold, during a change or a takeover from OpenSM.
  #previous-m-keys: ["${OLD_M_KEY}"]  # example
  #guid2mkey-file: /etc/heddle/guid2mkey  # example
  # 0 guards Sets, 1 also hides the key, 2 and 3 guard Gets too.
  #m-key-protection: 0
  # How long a port without a manager keeps its guard after a violation; 0s is for ever.
  #m-key-lease: 0s

  # --- Pace; an interval of 0s means never ---
  # Between a master's light sweeps, which catch lost traps.
  #sweep-interval: 10s
  # Between the full readings of a standby or an observer.
  #survey-interval: 60s
  # Between two polls of a port's counters.
  #counter-interval: 10s
  # SMPs in flight. More is faster until switches drop them.
  #smp-window: 4
  # The wait for each attempt, and the attempts after the first.
  #smp-timeout: 200ms
  #smp-retries: 3

  # --- More subnets, such as a second rail ---
  # Each names its own fabric, and is managed like the first unless it says otherwise.
  #subnets:  # example
  #  rail2: {umad: "mlx5_1:1", subnet-prefix: 0xfe80000000000001}  # example

  # --- State ---
  # The folder of the local record, and of the SQLite database. The systemd unit sets it to /var/lib/heddle.
  #data-dir: /var/lib/heddle  # example
  # PostgreSQL in its place, which a pair of managers shares.
  #database-url: jdbc:postgresql://db.example.org/heddle?user=heddle&password=${DATABASE_PASSWORD}  # example

  # --- The API ---
  # Any address but loopback needs a token or a certificate. Without one, every local user is an operator.
  # A scope confines an operator's changes to jobs, or to ranges of P_Keys such as 0x100-0x1ff.
  #bind: 127.0.0.1
  #http-port: 8080
  #grpc-port: 9090
  #security:  # example
  #  tokens:  # example
  #    prometheus: {secret: "${PROMETHEUS_TOKEN}", role: viewer}  # example
  #    slurm: {secret: "${SLURM_TOKEN}", role: operator, scope: [jobs]}  # example
  #  certificates: {admin: operator, kubernetes: operator}  # example
  #  certificate-scopes: {kubernetes: [0x100-0x1ff]}  # example
  #  tls-bundle: api  # example

# The certificate of both API ports, and the authority that signs those of clients.
#spring.ssl.bundle.pem.api:  # example
#  keystore: {certificate: "file:/etc/heddle/api.crt", private-key: "file:/etc/heddle/api.key"}  # example
#  truststore: {certificate: "file:/etc/heddle/clients-ca.crt"}  # example
