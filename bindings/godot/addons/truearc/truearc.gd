@tool
class_name TrueArc
## The constants of the TrueArc add-on, and the helpers that its nodes share.
##
## Start with a [TrueArcLevel], a [TrueArcGun], and either a [TrueArcMatch] or a [TrueArcPlayer].

## What a player or a target can do. A [TrueArcHost] sets it.
enum State {
	ALIVE, ## It moves, fires and can be hit.
	FROZEN, ## It can be hit and may turn, but neither moves nor fires.
	DEAD, ## It is neither shown nor hit, and does not fire.
	SPECTATING, ## It is as if dead for good. Only its token can give it this state.
}

## What a token lets a client be.
enum Role {
	PLAYER, ## It has a body, and the server checks its moves and shots.
	HOST, ## It is your game's own server, and is trusted.
	SPECTATOR, ## It watches.
}

## The statuses of the C API that the add-on tells apart.
enum Status { NOT_FOUND = 3, BAD_STATE = 4, FULL = 5 }

## The id that stands for no target, shot, object or request.
const NONE: int = -1
## The number of rounds that stands for no limit.
const UNLIMITED: int = -1
## The C API's time for a match's coming tick.
const THIS_TICK: int = 1 << 63
## The group of the levels, sessions and servers, which spares [method find_nearest] a walk of the scene.
const FINDABLE: StringName = &"_truearc_findable"


## Prints an error that names [param node].
static func report(node: Node, problem: String) -> void:
	push_error("%s: %s" % [describe(node), problem])


## The path of [param node], whether or not it is in a tree.
static func describe(node: Node) -> String:
	var parent: Node = node.get_parent()
	var is_top: bool = parent == null or (Engine.is_editor_hint() and parent is Viewport)
	return ("" if is_top else describe(parent)) + "/" + node.name


## Whether [param result] is that of a native call that succeeded. If not, it reports the cause
## for [param node], unless the call's status is [param expected].
static func succeeded(node: Node, result: Variant, expected: int = NONE) -> bool:
	if result == null and TrueArcNative.last_status() != expected:
		report(node, TrueArcNative.last_error())
	return result != null


## The nodes that have the named script [param type] at or below [param top], in the tree's order.
static func find_all(top: Node, type: Script) -> Array[Node]:
	var found: Array[Node] = top.find_children("*", type.get_global_name(), true, false)
	if is_instance_of(top, type):
		found.push_front(top)
	return found


## The nodes that have one of the scripts [param types], below the nearest ancestor of
## [param node] that has any. That is how a node finds one that you have not assigned.
static func find_nearest(node: Node, types: Array[Script]) -> Array[Node]:
	var found: Array[Node] = []
	while found.is_empty() and node != null and not (Engine.is_editor_hint() and node is Viewport):
		for type: Script in types:
			for other: Node in node.get_tree().get_nodes_in_group(FINDABLE) if node.is_inside_tree() else find_all(node, type):
				if is_instance_of(other, type) and (other == node or node.is_ancestor_of(other)):
					found.append(other)
		node = node.get_parent()
	return found


## Says why [method find_nearest] does not give one node for the property [param property].
## It is empty if it does.
static func explain_search(found: Array[Node], property: String, wanted: String) -> String:
	if found.size() == 1:
		return ""
	if found.is_empty():
		return "It needs a %s. Add one to the scene, or set '%s'." % [wanted, property]
	return "Both %s and %s could be its '%s'. Choose one." % [found[0].name, found[1].name, property]


## The one node that [method find_nearest] gives. Otherwise it reports why, and returns null.
static func require_nearest(node: Node, types: Array[Script], property: String) -> Node:
	var found: Array[Node] = find_nearest(node, types)
	if found.size() == 1:
		return found[0]
	report(node, explain_search(found, property, _names_of(types)))
	return null


## The configuration warning, if any, of a node that will call [method require_nearest].
static func warn_of_search(node: Node, types: Array[Script], property: String) -> PackedStringArray:
	if node.get(property) != null:
		return []
	var problem: String = explain_search(find_nearest(node, types), property, _names_of(types))
	return PackedStringArray([problem] if problem else [])


## In the editor, has the scene's nodes look again for one another, because [param node] has changed.
static func refresh_warnings(node: Node) -> void:
	if Engine.is_editor_hint() and node.is_inside_tree() and node.is_part_of_edited_scene():
		node.get_tree().edited_scene_root.propagate_call.call_deferred(&"update_configuration_warnings")


## Whether [param node] is part of a scene that a [TrueArcTargetSpawner] shows. Such a copy must not
## join, fire or be a target, or it would be shown in its turn.
static func is_shown_copy(node: Node) -> bool:
	while node != null and not node is TrueArcTargetSpawner:
		node = node.get_parent()
	return node != null


## The transform of [param node] in the frame of its ancestor [param top], or else in the world.
## Unlike [member Node3D.global_transform], it needs no tree.
static func transform_of(node: Node3D, top: Node = null) -> Transform3D:
	if node == top:
		return Transform3D.IDENTITY
	var parent: Node3D = node.get_parent() as Node3D
	if parent == null or node.top_level:
		return node.transform
	return transform_of(parent, top) * node.transform


static func _names_of(types: Array[Script]) -> String:
	return " or ".join(types.map(func(type: Script) -> String: return type.get_global_name()))
