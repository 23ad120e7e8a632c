#!/usr/bin/env bash
# Sweeps, then prints a switch's forwarding table and a path, with curl and jq: tour.sh [URL [FROM TO]]
set -euo pipefail
subnet=${1:-http://localhost:8080}/v1/subnets/default

call() {
  curl -sS --fail ${HEDDLE_TOKEN:+--oauth2-bearer "$HEDDLE_TOKEN"} "$subnet$1" "${@:2}"
}

call /sweeps --json '{"kind": "HEAVY", "wait": true}' | jq -r '"sweep \(.id): \(.state)"'
call '' | jq -r '"\(.counts.switches) switches, routed by \(.engine): \(.verdict)"'

# A list comes in pages.
switch=$(call /switches | jq -r '.switches[0].guid')
token=
while true; do
  page=$(call "/switches/$switch/lft?pageSize=20&pageToken=$token")
  jq -r '.entries[] | "LID \(.lid) leaves by port \(.port)"' <<<"$page"
  token=$(jq -r .nextPageToken <<<"$page")
  [ -n "$token" ] || break
done

# An end is a host name, a description, a GUID or a LID.
call /paths -G --data-urlencode "from=${2:-node00000}" --data-urlencode "to=${3:-node00007}" |
  jq -r '.hops[] | "\(.from.description) [\(.from.port)] to \(.to.description)"'
