class_name TrueArcEvent
extends RefCounted
## Something that has happened to one projectile, such as a hit or a bounce.

## What has happened. Each projectile ends with one STOP, EXPIRE or DETONATE.
enum Kind {
	LAUNCH, ## It has been fired.
	ENTER, ## It has passed from air into matter.
	EXIT, ## It has passed from matter back into air.
	DEFLECT, ## It has ricocheted or bounced.
	STOP, ## It has ended at a surface, or inside matter.
	EXPIRE, ## Its lifetime or range is over, or it has been cancelled.
	BREAK, ## It has broken [member object], and flies on. Or its blast has.
	REST, ## It has come to rest or has stuck, and its fuse burns on.
	HIT, ## It has struck [member target].
	BLAST, ## Its blast has reached [member target].
	DETONATE, ## A fuse or an order has set it off.
	NEAR_MISS, ## It has passed close to [member target].
}

## Where an event comes from.
enum Source {
	RULED = 0, ## From a match, a server or a preview. Take health for no other kind.
	FORESEEN = 2, ## From a player's own prediction, for display.
	CORRECTED = 3, ## It is the true ending of a projectile that a player was shown another for.
}

## What has happened.
var kind: Kind:
	get: return _fields.kind
## Where the event comes from.
var source: Source:
	get: return _fields.source
## The number of the shot. In a match, that is the one that [method TrueArcSession.fire] returned.
## In a room, ruled events have the room's number, and others the player's own.
var shot: int:
	get: return _fields.shot
## Which of the shot's projectiles it is about, from 0. A burst's children come after the pellets.
var pellet: int:
	get: return _fields.pellet
## The id of the player or target that fired the shot, or [constant TrueArc.NONE].
var shooter: int:
	get: return _fields.shooter
## The name of the weapon. A burst's child has its own.
var weapon: StringName:
	get: return _game.get_item_name(TrueArcGame.List.WEAPONS, _fields.weapon)
## The seconds since the launch.
var age: float:
	get: return _fields.age
## For a room's ruled event, when it happened, in seconds on the room's clock. A late shot's events
## may arrive after later ones, so go by this to say who died first.
var time: float:
	get: return _fields.time / 1e9
## Where the projectile's centre was.
var position: Vector3:
	get: return _fields.position
## The projectile's velocity just after the event, or on arrival for a hit.
var velocity: Vector3:
	get: return _fields.velocity
## [member position] and [member velocity] with all of their 64 bits, as six numbers.
var motion: PackedFloat64Array:
	get: return _fields.motion
## The impulse that it gave to what it met, or for a launch to its shooter, in N·s.
var impulse: Vector3:
	get: return _fields.impulse
## The normal of the surface that it met, facing it, or zero.
var normal: Vector3:
	get: return _fields.normal
## The name of the material that it met, or empty.
var material: StringName:
	get: return _game.get_item_name(TrueArcGame.List.MATERIALS, _fields.material)
## The id of the level's object that it met, or [constant TrueArc.NONE].
var object: int:
	get: return _fields.object
## The static body, CSG root or grid map that it met, or null.
var collider: Node3D:
	get: return _level.get_collider(object) if is_instance_valid(_level) else null
## The id of the player or target that it met, blasted or nearly hit, or [constant TrueArc.NONE].
var target: int:
	get: return _fields.target
## The names of the hitboxes that a hit met, in order. A round may go through an arm into the chest.
var parts: Array[StringName]:
	get:
		var names: Array[StringName] = []
		for part: int in _fields.parts:
			names.append(_game.get_item_name(TrueArcGame.List.PARTS, part, _body))
		return names
## The kinetic energy that a hit left in its target, in joules.
var energy: float:
	get: return _fields.energy
## How far the projectile had flown up to a hit.
var path: float:
	get: return _fields.path
## The distance from a blast or a near miss to its target's nearest surface.
var distance: float:
	get: return _fields.distance
## The share of its target's outline that a blast has a clear line to, from 0 to 1.
var exposure: float:
	get: return _fields.exposure

var _fields: Dictionary
var _game: TrueArcGame
var _level: TrueArcLevel
var _body: int


func _init(fields: Dictionary, game: TrueArcGame, level: TrueArcLevel, target_body: int) -> void:
	_fields = fields
	_game = game
	_level = level
	_body = target_body


## Whether it is the projectile's last event.
func is_ending() -> bool:
	return kind in [Kind.STOP, Kind.EXPIRE, Kind.DETONATE]


## Whether [member position] is the next corner of the projectile's path. Hits, blasts, near misses
## and what a blast breaks are not.
func is_on_path() -> bool:
	var is_blast_break: bool = kind == Kind.BREAK and velocity == Vector3.ZERO and impulse == Vector3.ZERO
	return not is_blast_break and kind not in [Kind.HIT, Kind.BLAST, Kind.NEAR_MISS]


func _to_string() -> String:
	var met: String = " " + ", ".join(parts) if kind == Kind.HIT else " %s" % material if material else ""
	return "%s of %s at %v%s" % [Kind.find_key(kind).to_lower(), weapon, position, met]
