@tool
@icon("../icon.svg")
class_name TrueArcAimPreview
extends Node3D
## Draws, as dots, the flight of the shot that a [TrueArcGun] would fire now.
##
## It costs nothing while it is hidden.

## The gun whose shot it shows. Without one, it takes its parent.
@export var gun: TrueArcGun:
	set(value):
		gun = value
		update_configuration_warnings()
## The seconds of flight between two dots.
@export_range(0.0001, 1, 0.0001, "exp", "suffix:s") var interval: float = 0.04
## The most dots that it draws.
@export_range(1, 4096) var max_dots: int = 100
## A dot's radius, as a share of its distance from the camera, so that all look alike.
@export_range(0.0001, 0.05, 0.0001, "exp") var dot_size: float = 0.004
## The colour of the dots.
@export var color: Color = Color(1, 1, 1, 0.85)
## The colour of the larger dots, at each contact and at the end.
@export var contact_color: Color = Color(1, 0.55, 0.15)
## A player's shot starts at the eye, where its dots would hide each other. So over this distance,
## or up to the first contact, they are drawn from the gun into the true flight. With 0, every dot is exact.
@export_range(0, 50, 0.1, "suffix:m") var muzzle_distance: float = 12

## The flight that it shows, or null.
var arc: TrueArcArc

var _dots: TrueArcInstances


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	process_priority = 100 # After the gun has been aimed.
	gun = gun if gun else get_parent() as TrueArcGun
	if gun == null:
		TrueArc.report(self, _get_configuration_warnings()[0])
	var ball: SphereMesh = SphereMesh.new()
	ball.radial_segments = 10
	ball.rings = 5
	_dots = TrueArcInstances.new(ball)
	add_child(_dots, false, INTERNAL_MODE_BACK)


func _process(_delta: float) -> void:
	if _dots == null:
		return
	var can_show: bool = is_visible_in_tree() and is_instance_valid(gun) and gun.can_aim()
	arc = gun.session.preview(gun.get_shot(), interval, max_dots) if can_show else null
	if arc != null and not arc.points.is_empty():
		_add_dots()
	_dots.commit()


func _add_dots() -> void:
	var start: Vector3 = arc.points[0]
	var reach: float = minf(muzzle_distance, start.distance_to(arc.events[1].position) if arc.events.size() > 1 else INF)
	var flown: float = 0
	for index: int in range(1, arc.points.size()):
		flown += arc.points[index].distance_to(arc.points[index - 1])
		var near_muzzle: float = 1 - flown / reach if flown < reach else 0.0
		_add_dot(arc.points[index] + (gun.global_position - start) * near_muzzle, 1, color)
	for event: TrueArcEvent in arc.events.slice(1):
		if event.is_on_path():
			_add_dot(event.position, 3.0 if event.is_ending() else 1.8, contact_color)


func _add_dot(point: Vector3, size: float, dot_color: Color) -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	var distance: float = point.distance_to(camera.global_position if camera else gun.global_position)
	_dots.add(Transform3D(Basis.from_scale(Vector3.ONE * 2 * size * dot_size * distance), point), dot_color)


func _get_configuration_warnings() -> PackedStringArray:
	var has_gun: bool = gun != null or get_parent() is TrueArcGun
	return PackedStringArray([] if has_gun else ["It needs a gun: set 'gun', or make it a TrueArcGun's child."])
