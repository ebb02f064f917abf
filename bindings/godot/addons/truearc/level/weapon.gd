@tool
class_name TrueArcWeapon
extends TrueArcPresetResource
## A weapon, and the projectile that it fires.
##
## Give it to a [TrueArcGun], and if that gun is not in the level's scene, list it in
## [member TrueArcLevel.weapons] too. A weapon's flight is part of the baked game, so changing it
## while the game runs has no effect.

const _KEYS: PackedStringArray = [
	"mass", "muzzle_speed", "inherit", "min_power", "rate", "cooldown_group", "draw_time",
	"pellets", "spread", "gravity_scale", "lifetime", "drag", "damping", "cd", "bc", "layer",
	"on_hit", "diameter", "radius", "restitution", "friction", "thrust", "burn_time",
	"thrust_along", "homing", "guidance", "navigation", "fuse", "cookable", "impact_fuse",
	"arming_distance", "blast_radius", "rewind", "max_catch_up", "twist", "length", "instant",
	"range", "lock_cone", "proximity", "near_miss", "blast_energy", "burst_weapon", "burst_count",
	"burst_spread", "remote_detonation", "steerable", "cancellable", "held_by_default",
]

@export_group("Launch")
## The mass of each pellet.
@export_range(0.00001, 10, 0.00001, "or_greater", "exp", "suffix:kg") var mass: float = 0.01
## The speed at launch, at full power.
@export_range(0, 2000, 0.1, "or_greater", "suffix:m/s") var muzzle_speed: float = 800
## The share of the shooter's velocity that is added to the shot's.
@export_range(0, 10, 0.01) var inherit: float = 1
## The lowest [member TrueArcShot.power] that a shot may have, as for a charged throw.
@export_range(0, 1, 0.01) var min_power: float = 1
## Rounds a minute.
@export_range(0.01, 60000, 0.01, "exp") var rate: float = 600
## A shot holds up every weapon of its group until it has cycled. Weapons with no group share one.
@export var cooldown_group: String
## How long it must wait after a shot of another cooldown group.
@export_range(0, 60, 0.01, "suffix:s") var draw_time: float = 0
## Whether a player holds it before a token or a host says what it holds. Turn it off for fragments.
@export var held_by_default: bool = true
## How many projectiles one shot fires.
@export_range(1, 256) var pellets: int = 1
## The half-angle of the cone within which pellets scatter. A preview shows the cone's centre.
@export_range(0, 180, 0.01, "degrees") var spread: float = 0

@export_group("Flight")
## Whether the whole shot happens as it is fired, in a straight line and with no force.
@export var instant: bool = false:
	set(value):
		instant = value
		notify_property_list_changed()
## The path after which an instant shot expires.
@warning_ignore("shadowed_global_identifier")
@export_range(0.001, 100000, 0.1, "exp", "suffix:m") var range: float = 1000
## A target that it passes this near, with no hit, is reported. 0 reports none.
@export_range(0, 1000, 0.01, "suffix:m") var near_miss: float = 0
## Multiplies gravity for this weapon.
@export_range(-100, 100, 0.01) var gravity_scale: float = 1
## The age in seconds at which a shot expires. With [code]INF[/code], a shot lasts 10 s, or as much
## longer as it needs to land or to detonate.
@export var lifetime: float = INF
## The law of drag. G1 suits flat-based bullets, and G7 boat-tailed ones.
@export_enum("none", "linear", "quadratic", "g1", "g7", "table") var drag: String = "none":
	set(value):
		drag = value
		notify_property_list_changed()
## The force of linear drag for each m/s of airspeed.
@export_range(0, 10, 0.0001, "or_greater", "suffix:kg/s") var damping: float = 0
## The coefficient of quadratic drag. A ball's is 0.47.
@export_range(0, 100, 0.001) var cd: float = 0.47
## The ballistic coefficient, as its maker publishes it.
@export_range(0.0001, 100, 0.0001, "exp", "suffix:lb/in²") var bc: float = 0.2
## Points whose x is a Mach number. With "table" drag, y is the drag coefficient. With "g1" or "g7",
## it is the ballistic coefficient, and any points replace [member bc].
@export var drag_curve: PackedVector2Array
## The length of barrel for each turn of the rifling, which makes the bullet drift. A negative twist
## is left-handed, and 0 is none.
@export_range(-1, 1, 0.0001, "or_less", "or_greater", "suffix:m") var twist: float = 0:
	set(value):
		twist = value
		notify_property_list_changed()
## The bullet's length, for its drift.
@export_range(0.001, 1, 0.0001, "or_greater", "suffix:m") var length: float = 0.03

@export_group("Contact")
## A shot meets only the materials whose [member TrueArcMaterial.blocks] has this name.
@export var layer: String = "bullet"
## What the projectile does at a surface.
@export_enum("penetrate", "stop", "bounce", "stick") var on_hit: String = "penetrate":
	set(value):
		on_hit = value
		notify_property_list_changed()
## The calibre, for penetration and for quadratic drag.
@export_range(0.00001, 1, 0.00001, "or_greater", "exp", "suffix:m") var diameter: float = 0.008
## The collision radius. A projectile that penetrates is a point.
@export_range(0, 1, 0.001, "or_greater", "suffix:m") var radius: float = 0
## The share of its speed into a surface that it keeps in a bounce or a ricochet.
@export_range(0, 1, 0.01) var restitution: float = 0.5
## The coefficient of friction in bounces, ricochets and slides.
@export_range(0, 100, 0.01) var friction: float = 0.3

@export_group("Motor")
## The motor's force.
@export_range(0, 10000, 0.1, "or_greater", "suffix:N") var thrust: float = 0
## How long the motor burns.
@export_range(0, 3600, 0.01, "suffix:s") var burn_time: float = 0
## Whether the motor pushes along the launch direction, or along the velocity.
@export_enum("aim", "velocity") var thrust_along: String = "aim"
## The most acceleration that steers a shot toward its [member TrueArcShot.lock].
@export_range(0, 100000, 0.1, "suffix:m/s²") var homing: float = 0
## Whether it steers onto a collision course, or straight toward its target.
@export_enum("proportional", "pursuit") var guidance: String = "proportional":
	set(value):
		guidance = value
		notify_property_list_changed()
## The gain of proportional guidance.
@export_range(1, 20, 0.1) var navigation: float = 4
## A player's lock must be this near its aim.
@export_range(0, 180, 0.1, "degrees") var lock_cone: float = 180

@export_group("Detonation")
## The age in seconds at which it detonates, or [code]INF[/code] for no timed fuse.
@export var fuse: float = INF
## Whether [method TrueArcGun.pull_pin] can start the fuse before the throw.
@export var cookable: bool = false
## Whether it detonates at its first contact once it is armed.
@export var impact_fuse: bool = false
## How far it must fly to arm its impact fuse and its proximity fuse.
@export_range(0, 100, 0.01, "or_greater", "suffix:m") var arming_distance: float = 0
## Targets within this distance of a detonation get a blast.
@export_range(0, 100, 0.01, "or_greater", "suffix:m") var blast_radius: float = 0
## The energy at the blast's centre, which breaks materials by their [member TrueArcMaterial.breaks_at].
@export_range(0, 1000000, 1, "or_greater", "suffix:J") var blast_energy: float = 0
## Once it is armed, it detonates this near an enemy. 0 is no proximity fuse.
@export_range(0, 1000, 0.01, "suffix:m") var proximity: float = 0

@export_group("Burst", "burst_")
## How many children its detonation launches.
@export_range(0, 4095) var burst_count: int = 0:
	set(value):
		burst_count = value
		notify_property_list_changed()
## The name of their weapon: one that the level lists, or else a preset.
@export var burst_weapon: String = "fragment"
## The half-angle of their cone about its heading.
@export_range(0, 180, 0.1, "degrees") var burst_spread: float = 180

@export_group("Orders")
## Whether a player may call [method TrueArcSession.detonate] on its shots.
@export var remote_detonation: bool = false
## Whether a player may call [method TrueArcSession.steer]. It needs [member homing].
@export var steerable: bool = false
## Whether a player may call [method TrueArcSession.cancel].
@export var cancellable: bool = false

@export_group("Game Data")
## Your own values, such as its damage. [method TrueArcGame.get_weapon_user] gives them back, and a
## server hands them to hosts and clients in any language.
@export var user: Dictionary[String, Variant]

@export_group("Lag Compensation")
## With "timeline", a shot meets targets as its shooter saw them, which suits bullets. With
## "catch_up", it does so only until it has caught up with the present, which suits grenades.
@export_enum("timeline", "catch_up", "none") var rewind: String = "timeline":
	set(value):
		rewind = value
		notify_property_list_changed()
## How far in the past a shot may start.
@export_range(0, 1, 0.001, "suffix:s") var max_catch_up: float = 1

@export_group("Display")
## The colour of the trail that [TrueArcTracers] draws. With no alpha, it draws none.
@export var tracer_color: Color = Color(1, 0.8, 0.4)
## The width of that trail.
@export_range(0, 1, 0.001, "or_greater", "suffix:m") var tracer_width: float = 0.02
## How long that trail takes to fade.
@export_range(0.01, 5, 0.01, "suffix:s") var tracer_time: float = 0.1
## A [Node3D] that [TrueArcTracers] shows for each projectile, with its -Z along the velocity.
@export var projectile_scene: PackedScene


func to_table() -> Dictionary:
	var table: Dictionary = super()
	if drag in ["g1", "g7", "table"] and not drag_curve.is_empty():
		var pair: Callable = func(point: Vector2) -> Array: return [point.x, point.y]
		table["cd_table" if drag == "table" else "bc"] = Array(drag_curve).map(pair)
	if burst_count > 0:
		table["burst"] = {"weapon": burst_weapon, "count": burst_count, "spread": burst_spread}
	for key: String in ["burst_weapon", "burst_count", "burst_spread"]:
		table.erase(key)
	if not user.is_empty():
		table["user"] = user
	return table


func _get_section() -> String:
	return "weapon"


func _get_keys() -> PackedStringArray:
	return _KEYS


func _is_used(key: String) -> bool:
	var conditions: Dictionary[String, bool] = {
		"damping": drag == "linear",
		"cd": drag == "quadratic",
		"bc": drag in ["g1", "g7"],
		"length": twist != 0,
		"range": instant,
		"fuse": not instant,
		"burst_weapon": burst_count > 0,
		"burst_spread": burst_count > 0,
		"radius": on_hit != "penetrate",
		"navigation": guidance == "proportional",
		"max_catch_up": rewind == "catch_up",
	}
	return conditions.get(key, true)
