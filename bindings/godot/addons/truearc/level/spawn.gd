@tool
@icon("../icon.svg")
class_name TrueArcSpawn
extends Marker3D
## A place on the ground at which players may start.
##
## A level with no spawns gets some on its floors. A [TrueArcHost] can place a player anywhere.

## How far above the marker a player's eye starts.
@export_range(0, 10, 0.01, "suffix:m") var eye_height: float = 1.6


## Where a player's eye starts, in the world.
func get_eye() -> Vector3:
	return TrueArc.transform_of(self).origin + Vector3.UP * eye_height
