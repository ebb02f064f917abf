# Keeps two servers' worth of rooms free.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: truearc
spec:
  fleetName: truearc
  policy:
    type: Counter
    counter:
      key: rooms
      bufferSize: 16
      minCapacity: 16
      maxCapacity: 1600
