class_name TrueArcArc
extends RefCounted
## A previewed flight. A shot that is fired with the same launch flies it exactly, until it meets a
## target or the level changes. For a weapon with spread, it is the centre of the cone.

## Where the projectile will be, at even steps of time from its launch.
var points: PackedVector3Array
## The seconds between two points.
var interval: float
## Its launch, contacts and ending, in order. It has the first 256.
var events: Array[TrueArcEvent] = []


## The event that ends the flight, or null if [member events] does not reach that.
func get_ending() -> TrueArcEvent:
	return events[-1] if not events.is_empty() and events[-1].is_ending() else null
