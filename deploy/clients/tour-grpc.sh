#!/usr/bin/env bash
# Sweeps, then prints a switch's forwarding table, with grpcurl and jq: tour-grpc.sh [HOST:PORT]
set -euo pipefail
address=${1:-localhost:9090}

# The server describes its own API, so grpcurl needs no .proto files.
call() {
  grpcurl -plaintext -emit-defaults ${HEDDLE_TOKEN:+-H "Authorization: Bearer $HEDDLE_TOKEN"} -d "$2" "$address" "heddle.v1.$1"
}

call SweepService/StartSweep '{"parent": "subnets/default", "kind": "HEAVY", "wait": true}' |
  jq -r '"sweep \(.id): \(.state)"'
call SubnetService/GetSubnet '{"name": "subnets/default"}' |
  jq -r '"\(.counts.switches) switches, routed by \(.engine): \(.verdict)"'

# This is the table's first page; tour.sh shows how to ask for the next.
switch=$(call InventoryService/ListSwitches '{"parent": "subnets/default"}' | jq '.switches[0].name')
call TableService/ListLftEntries "{\"parent\": $switch}" | jq -r '.entries[] | "LID \(.lid) leaves by port \(.port)"'
