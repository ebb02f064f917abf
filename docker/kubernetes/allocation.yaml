# Claims one room: kubectl create -f docker/kubernetes/allocation.yaml -o yaml
# It fills the servers that are in use before it takes another.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  scheduling: Packed
  selectors:
    - gameServerState: Allocated
      matchLabels: { agones.dev/fleet: truearc }
      counters:
        rooms: { minAvailable: 1 }
    - gameServerState: Ready
      matchLabels: { agones.dev/fleet: truearc }
      counters:
        rooms: { minAvailable: 1 }
  priorities:
    - { type: Counter, key: rooms, order: Ascending }
  counters:
    rooms: { action: Increment, amount: 1 }
