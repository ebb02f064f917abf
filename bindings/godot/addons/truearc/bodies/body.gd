@tool
@icon("../icon.svg")
class_name TrueArcBody
extends Node3D
## A character or a vehicle as shots meet it: the [TrueArcHitbox]es below this node, as its
## animations and its [TrueArcJoint]s move them.
##
## Its origin is on the ground, and it faces -Z. With no hitboxes, it is TrueArc's default person of
## 1.75 m. The animations are baked into the game, so only a clip and a phase cross the network.
## Nothing else that moves a bone, such as IK, moves a hitbox.

const _SCALE_PROBLEM: String = "A body cannot be scaled. Scale the nodes below it instead."

## Which of the game's bodies this is. Players have the one called "player", until a host gives
## them another. Nodes that share a name must have the same hitboxes.
@export var body_name: StringName = &"player"
## Its animations are the body's clips. While it plays, it sets [member clip] and [member phase].
@export var animation_player: AnimationPlayer:
	set(value):
		if animation_player and animation_player.mixer_applied.is_connected(_read_clip):
			animation_player.mixer_applied.disconnect(_read_clip)
		animation_player = value
		if animation_player and not Engine.is_editor_hint():
			animation_player.mixer_applied.connect(_read_clip)
		update_configuration_warnings()
## Where a player that has this body sees and fires from. It may be below a [BoneAttachment3D].
## Without it, that is the middle of the hitbox called "head".
@export var eye: Node3D:
	set(value):
		eye = value
		update_configuration_warnings()
## The clips that are low from their first frame, from the tallest down. If a player's eye is too
## low for the pose that it reports, the server blends these in.
@export var stances: PackedStringArray
## It decides how grenades bounce off the body.
@export_range(0.001, 1000, 0.001, "or_greater", "suffix:kg") var mass: float = 80
## Whether it is part of the world, as a vehicle is: it bears grenades, hides others from blasts,
## stops players and is met by previews.
@export var is_obstacle: bool = false

## The animation that is playing, or empty for the rest pose. With an [AnimationTree], set this and
## the next four yourself.
var clip: StringName
## The seconds into [member clip].
var phase: float = 0
## The animation that [member clip] is blended with.
var to_clip: StringName
## The seconds into [member to_clip].
var to_phase: float = 0
## The weight of [member to_clip], from 0 to 1.
var blend: float = 0

var _model: TrueArcBodyModel


## Its skeleton and hitboxes, as they were when this was first called.
func get_model() -> TrueArcBodyModel:
	if _model == null:
		_model = TrueArcBodyModel.new(self)
	return _model


## Its id in [param game]. It is [constant TrueArc.NONE] if the body cannot be used, which is reported.
func find_in(game: TrueArcGame) -> int:
	var id: int = game.get_names(TrueArcGame.List.BODIES).find(body_name)
	if id == TrueArc.NONE:
		TrueArc.report(self, "The game has no body '%s'. List its scene in the TrueArcLevel's 'bodies'." % body_name)
	elif _is_scaled():
		TrueArc.report(self, _SCALE_PROBLEM)
		return TrueArc.NONE
	return id


## Its clips and joints as an animation of the C API, for the body [param id] of [param game].
func get_animation(game: TrueArcGame, id: int) -> Dictionary:
	var angles: PackedFloat64Array = []
	for joint_name: StringName in game.get_names(TrueArcGame.List.JOINTS, id):
		var joint: TrueArcJoint = get_model().get_joint(joint_name)
		angles.append(joint.angle if joint else 0.0)
	var clips: Array[StringName] = game.get_names(TrueArcGame.List.CLIPS, id)
	return {
		"clip": clips.find(clip),
		"phase": phase,
		"to_clip": clips.find(to_clip),
		"to_phase": to_phase,
		"blend": blend,
		"joints": angles,
	}


## Poses its bones and joints as an animation of the C API has them, which is as shots meet them.
func show_animation(game: TrueArcGame, id: int, animation: Dictionary) -> void:
	clip = game.get_item_name(TrueArcGame.List.CLIPS, animation.clip, id)
	to_clip = game.get_item_name(TrueArcGame.List.CLIPS, animation.to_clip, id)
	phase = animation.phase
	to_phase = animation.to_phase
	blend = animation.blend
	if animation_player:
		animation_player.active = false
	get_model().pose(self)
	var joint_names: Array[StringName] = game.get_names(TrueArcGame.List.JOINTS, id)
	for index: int in joint_names.size():
		var joint: TrueArcJoint = get_model().get_joint(joint_names[index])
		if joint:
			joint.angle = animation.joints[index]


# A stopped player has no position to ask for, so the clip is read as it poses the bones.
func _read_clip() -> void:
	clip = animation_player.assigned_animation
	phase = animation_player.current_animation_position
	if not animation_player.is_playing():
		# At its very end, the C API would start a clip over.
		phase = minf(phase, animation_player.current_animation_length * 0.999)


func _is_scaled() -> bool:
	return TrueArc.transform_of(self).basis.get_scale().distance_to(Vector3.ONE) > 0.001


func _get_configuration_warnings() -> PackedStringArray:
	var warnings: PackedStringArray = [_SCALE_PROBLEM] if _is_scaled() else []
	if eye and not is_ancestor_of(eye):
		warnings.append("Its eye must be below it.")
	if animation_player == null and not find_children("*", "AnimationPlayer").is_empty():
		warnings.append("Set 'animation_player', or its hitboxes will not follow its animations.")
	for stance: String in stances:
		if animation_player and not animation_player.has_animation(stance):
			warnings.append("Its stance '%s' is not one of its animations." % stance)
	return warnings
