@tool
@icon("../icon.svg")
class_name TrueArcTargetSpawner
extends Node3D
## Shows the other players and targets of a room, exactly where a player's shots meet them.
##
## It makes a child for each, and poses that child and its [TrueArcBody] in every frame. A child is
## hidden while its target is dead, far off or withheld by fog of war, and is freed some time later.
## Any target, gun, player or host in a child's scene stays idle.

## A target has come into view, as [param node]. The node may have been shown before.
signal appeared(node: Node3D, target: int, team: int)
## A target has gone out of view.
signal disappeared(node: Node3D, target: int)

const _KEEP_HIDDEN_MSEC: int = 10_000


class Shown:
	var node: Node3D
	var body: TrueArcBody
	var body_id: int
	var seen_at: int
	var is_in_view: bool = false


## The player whose view it shows, or a host. Without one, it takes the nearest player in the scene.
@export var session: TrueArcClient:
	set(value):
		session = value
		update_configuration_warnings()
## A [Node3D] to show for each body, by the body's name. Any other body is shown as its scene among
## [member TrueArcLevel.bodies], or else as a capsule.
@export var scenes: Dictionary[StringName, PackedScene]

var _shown: Dictionary[int, Shown] = {}


func _ready() -> void:
	if session == null and not Engine.is_editor_hint():
		session = TrueArc.require_nearest(self, [TrueArcPlayer], "session")


func _process(_delta: float) -> void:
	if Engine.is_editor_hint() or not is_instance_valid(session):
		return
	var now: int = Time.get_ticks_msec()
	var unseen: Dictionary[int, Shown] = _shown.duplicate()
	for state: Dictionary in session.get_target_states():
		if state.target != session.id:
			_show(state).seen_at = now
			unseen.erase(state.target)
	for target: int in unseen:
		var shown: Shown = unseen[target]
		if shown.is_in_view and is_instance_valid(shown.node):
			shown.is_in_view = false
			shown.node.hide()
			disappeared.emit(shown.node, target)
		elif now - shown.seen_at > _KEEP_HIDDEN_MSEC:
			_remove(target)


## The child that shows [param target], or null if that is not in view.
func get_target_node(target: int) -> Node3D:
	var shown: Shown = _shown.get(target)
	return shown.node if shown and shown.is_in_view and is_instance_valid(shown.node) else null


func _get_configuration_warnings() -> PackedStringArray:
	return TrueArc.warn_of_search(self, [TrueArcPlayer], "session")


func _show(state: Dictionary) -> Shown:
	var shown: Shown = _shown.get(state.target)
	if shown == null or shown.body_id != state.body or not is_instance_valid(shown.node):
		_remove(state.target)
		shown = _spawn(state.body)
		_shown[state.target] = shown
	var turn: Basis = Basis(state.rotation as Quaternion)
	var frame: Transform3D = Transform3D(turn, state.position - turn * session.game.get_body_origin(state.body))
	if shown.body:
		frame *= TrueArc.transform_of(shown.body, shown.node).affine_inverse()
		shown.body.show_animation(session.game, state.body, state.animation)
	shown.node.global_transform = frame
	if not shown.is_in_view:
		shown.is_in_view = true
		shown.node.show()
		appeared.emit(shown.node, state.target, state.team)
	return shown


func _spawn(body_id: int) -> Shown:
	var shown: Shown = Shown.new()
	shown.body_id = body_id
	shown.node = _instantiate(session.game.get_item_name(TrueArcGame.List.BODIES, body_id))
	shown.node.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	var bodies: Array[Node] = TrueArc.find_all(shown.node, TrueArcBody)
	shown.body = null if bodies.is_empty() else bodies[0]
	add_child(shown.node)
	return shown


func _instantiate(body_name: StringName) -> Node3D:
	if scenes.get(body_name):
		var node: Node = scenes[body_name].instantiate()
		if node is Node3D:
			return node
		node.free()
		TrueArc.report(self, "The root of its scene for '%s' must be a Node3D." % body_name)
	for scene: PackedScene in session.level.bodies.filter(is_instance_valid) if is_instance_valid(session.level) else []:
		var node: Node = scene.instantiate()
		var has_name: Callable = func(body: TrueArcBody) -> bool: return body.body_name == body_name
		if node is Node3D and TrueArc.find_all(node, TrueArcBody).any(has_name):
			return node
		node.free()
	var capsule: MeshInstance3D = MeshInstance3D.new()
	capsule.mesh = CapsuleMesh.new()
	capsule.mesh.radius = 0.25
	capsule.mesh.height = 1.75
	capsule.position.y = capsule.mesh.height / 2
	var feet: Node3D = Node3D.new()
	feet.add_child(capsule)
	return feet


func _remove(target: int) -> void:
	if _shown.has(target) and is_instance_valid(_shown[target].node):
		_shown[target].node.queue_free()
	_shown.erase(target)
