class_name DoorGuide
extends Marker3D
## Where the host wants a sliding door to be. The door's TrueArcMover follows it.

const SPEED: float = 4
const REACH: float = 3.5

## From shut to open.
@export var travel: Vector3

@onready var _shut: Vector3 = position


## Slides open if one of [param people] is near, and otherwise shut.
func slide(people: Array[Vector3], delta: float) -> void:
	var is_wanted: bool = people.any(func(feet: Vector3) -> bool: return feet.distance_to(_shut) < REACH)
	position = position.move_toward(_shut + travel if is_wanted else _shut, SPEED * delta)
