/** The fields of heddle.v1 that the console reads, as JSON spells them. A 64-bit number is a string. */
declare namespace Api {
  interface NodeRef {
    guid: string;
    description: string;
  }
  interface PortRef {
    nodeGuid: string;
    description: string;
    port: number;
    lid: number;
  }
  interface LinkRef {
    a: PortRef;
    b: PortRef;
  }
  interface LinkHold {
    a: PortRef;
    b: PortRef;
    state: string;
    detail: string;
  }
  interface Problem {
    kind: string;
    port?: PortRef;
    detail: string;
  }
  interface Counts {
    switches: number;
    adapters: number;
    links: number;
    activeLinks: number;
    multicastGroups: number;
  }
  interface KeptSetting {
    kind: string;
    detail: string;
  }
  interface Subnet {
    name: string;
    state: string;
    up: boolean;
    simulated: boolean;
    counts?: Counts;
    engine: string;
    verdict: string;
    problems: Problem[];
    heldLinks: LinkRef[];
    linkHolds: LinkHold[];
    keptSettings: KeptSetting[];
    revision: string;
    updateTime?: string;
  }
  interface Manager {
    port?: PortRef;
    state: string;
    priority: number;
    local: boolean;
  }
  interface Event {
    id: string;
    time: string;
    type: string;
    severity: string;
    message: string;
    ports: PortRef[];
    actor: string;
  }
  interface Node {
    guid: string;
    type: string;
    description: string;
    lid: number;
    portCount: number;
    aggregationNode: boolean;
  }
  interface Port {
    port: number;
    portGuid: string;
    lid: number;
    state: string;
    physicalState: string;
    width: number;
    speed: string;
    rateGbps: number;
    mtu: number;
    virtualLanes: number;
    peer?: PortRef;
  }
  interface Link {
    name: string;
    a: PortRef;
    b: PortRef;
    state: string;
    width: number;
    speed: string;
  }
  interface LinkLoad {
    link: string;
    aToBPathCount: number;
    bToAPathCount: number;
  }
  interface LinkTraffic {
    link: string;
    utilization?: number;
    recentErrorCount: number;
  }
  interface Symptom {
    kind: string;
    detail: string;
  }
  interface UnhealthyLink {
    a: PortRef;
    b: PortRef;
    symptoms: Symptom[];
  }
  interface Drain {
    state: string;
    port: PortRef;
    reason: string;
    creator: string;
  }
  interface Counter {
    perSecond?: number;
    recent: string;
  }
  interface PortCounters {
    port: PortRef;
    counters: Record<string, Counter>;
  }
  interface Step {
    from: PortRef;
    to?: PortRef;
    virtualLane?: number;
  }
  interface Finding {
    kind: string;
    detail: string;
    path: Step[];
    cycle: Step[];
  }
  interface Verdict {
    summary: string;
    hostsAffected: boolean;
    pathCount: string;
    findings: Finding[];
  }
  interface Refusal {
    engine: string;
    reason: string;
    verdict?: Verdict;
  }
  interface Balance {
    worstLinkLoad: number;
    stretch: number;
    effectiveBisectionBandwidth: number;
  }
  interface Routing {
    explanation: string;
    refusals: Refusal[];
    origin: string;
    shape: string;
    virtualLanes: number;
    verdict?: Verdict;
    balance?: Balance;
  }
  interface Hop {
    from: PortRef;
    to: PortRef;
    virtualLane: number;
  }
  interface Path {
    source: PortRef;
    destination: PortRef;
    disposition: string;
    hops: Hop[];
    end?: PortRef;
    serviceLevel: number;
    mtu: number;
    rateGbps: number;
    pkeys: string[];
  }
  interface MulticastGroup {
    mgid: string;
    mlid: string;
    memberCount: number;
  }
  interface Edge {
    parent: PortRef;
    child: PortRef;
  }
  interface MulticastTree {
    mlid: string;
    root?: NodeRef;
    explanation: string;
    depth: number;
    edges: Edge[];
    unserved: PortRef[];
  }
  interface PhaseTime {
    phase: string;
    seconds: number;
  }
  interface Changes {
    addedNodeCount: number;
    addedNodes: NodeRef[];
    removedNodeCount: number;
    removedNodes: NodeRef[];
    addedLinkCount: number;
    addedLinks: LinkRef[];
    removedLinkCount: number;
    removedLinks: LinkRef[];
    assignedLidCount: number;
    changedLftEntryCount: number;
    writtenMftBlockCount: number;
  }
  interface Sweep {
    id: string;
    kind: string;
    causes: string[];
    state: string;
    phase: string;
    startTime?: string;
    seconds: number;
    phases: PhaseTime[];
    getCount: number;
    setCount: number;
    changes?: Changes;
    problems: Problem[];
    failure: string;
  }
  interface LftEntry {
    lid: number;
    port: number;
    intendedPort?: number;
    destination?: PortRef;
  }
  interface ThroughPort {
    port: number;
    hops: number;
  }
  interface HopEntry {
    lid: number;
    destination: PortRef;
    leastHops?: number;
    routeHops?: number;
    ports: ThroughPort[];
  }
  interface MftEntry {
    mlid: string;
    ports: number[];
    intendedPorts: number[];
  }
  interface ListLftEntriesResponse {
    differingCount: number;
    certain: boolean;
  }
}
