class_name Deathmatch
extends Node3D
## Team deathmatch against bots. Each bot is a player with a connection of its own.
##
## By default this process is also the server. After "--" on the command line, "--url=URL" plays on
## a `truearc serve` of arena/arena.truearc, and "--guest" joins a match that another copy hosts there.

const BOT_NAMES: PackedStringArray = ["Rook", "Ash", "Wren", "Flint", "Juno", "Moss", "Pike"]
const SOLDIER: PackedScene = preload("soldier/soldier.tscn")

var _url: String
var _is_guest: bool = false


func _enter_tree() -> void:
	for argument: String in OS.get_cmdline_user_args():
		_url = argument.trim_prefix("--url=") if argument.begins_with("--url=") else _url
		_is_guest = _is_guest or argument == "--guest"
	if _url:
		$Server.free()


func _ready() -> void:
	var you: Soldier = $You
	you.player.team = Messages.Team.RED if _is_guest else Messages.Team.BLUE
	you.player.client_name = "Guest %d" % randi_range(100, 999) if _is_guest else "You"
	you.add_child(Human.new())
	if _is_guest:
		$Rules.free()
		$Host.free()
	else:
		_add_bots()
	for client: TrueArcClient in TrueArc.find_all(self, TrueArcClient):
		client.url = _url


func _add_bots() -> void:
	for index: int in BOT_NAMES.size():
		var soldier: Soldier = SOLDIER.instantiate()
		soldier.name = BOT_NAMES[index]
		add_child(soldier)
		soldier.player.client_name = BOT_NAMES[index]
		soldier.player.team = Messages.Team.BLUE if index % 2 else Messages.Team.RED
		soldier.player.shows_movers = false
		soldier.add_child(Bot.new())
	_bake_navigation($Arena/Yard as NavigationRegion3D)


# The region's own baking would read the CSG shapes back from the graphics card.
func _bake_navigation(region: NavigationRegion3D) -> void:
	var geometry: NavigationMeshSourceGeometryData3D = NavigationMeshSourceGeometryData3D.new()
	for shape: CSGShape3D in region.find_children("*", "CSGShape3D"):
		geometry.add_faces(TrueArcShapeMesh.of_csg(shape).vertices, shape.global_transform)
	NavigationServer3D.bake_from_source_geometry_data(region.navigation_mesh, geometry)
