@tool
class_name TrueArcMaterial
extends TrueArcPresetResource
## How a surface or a hitbox slows, deflects and breaks under a projectile.
##
## Give it to a [TrueArcSurface] or a [TrueArcHitbox], or list it in [member TrueArcLevel.materials].

const _KEYS: PackedStringArray = [
	"strength", "density", "thickness", "ricochet_angle", "restitution", "friction", "breaks_at",
	"breaks", "opaque", "blocks",
]

## The names of the nodes, and of the items of grid maps, that are made of it. They ignore case, may
## have [code]*[/code] and [code]?[/code], and cover a node's descendants. They count only while it
## is in [member TrueArcLevel.materials].
@export var patterns: PackedStringArray

## Its resistance to penetration, in pascals. With [code]INF[/code], nothing gets in.
@export var strength: float = INF
## Denser matter slows a fast round more.
@export_range(0, 20000, 0.1, "or_greater", "suffix:kg/m³") var density: float = 0
## Above 0, each face is a sheet of this thickness. Use that for a shape that is not closed.
@export_range(0, 1, 0.0001, "or_greater", "suffix:m") var thickness: float = 0
## A round ricochets at a shallower angle than this, measured from the surface.
@export_range(0, 90, 0.1, "degrees") var ricochet_angle: float = 0
## Multiplies a weapon's restitution.
@export_range(0, 100, 0.01) var restitution: float = 1
## Multiplies a weapon's friction.
@export_range(0, 100, 0.01) var friction: float = 1
## The energy in joules, along a face's normal, that breaks the face. With [code]INF[/code], none does.
@export var breaks_at: float = INF
## Whether a break takes the connected faces, or the whole shape.
@export_enum("piece", "object") var breaks: String = "piece"
## Whether the server may withhold the enemies that it hides. Leave it off for glass, and for
## walls that cannot be seen.
@export var opaque: bool = false
## The weapons' layers that it affects, and "player" if it stops players. If it is empty, it affects all.
@export var blocks: PackedStringArray


## Whether one of [member patterns] fits [param node_name].
func matches(node_name: String) -> bool:
	return Array(patterns).any(node_name.matchn)


func _get_section() -> String:
	return "material"


func _get_keys() -> PackedStringArray:
	return _KEYS
