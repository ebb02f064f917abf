class_name Hud
extends Control
## Health, ammunition, the score, the kill feed, and the sliders that make the network worse.

const FEED_TIME: float = 5
const IDLE_WEAPON: Color = Color(1, 1, 1, 0.45)

var _soldier: Soldier
var _rows: Dictionary[int, Dictionary] = {}
var _winner: int = 0
var _farewell: String = "Joining…"


func watch(soldier: Soldier) -> void:
	_soldier = soldier
	soldier.told.connect(_on_told)
	soldier.player.hit.connect(_on_struck)
	soldier.player.blast.connect(_on_struck)
	soldier.player.ended.connect(func(reason: String) -> void: _farewell = "Not connected: " + reason)
	%Goal.text = "first to %d" % Messages.KILLS_TO_WIN
	%RoundTrip.value_changed.connect(_set_link.unbind(1))
	%Loss.value_changed.connect(_set_link.unbind(1))
	_set_link()


func _process(_delta: float) -> void:
	var player: TrueArcPlayer = _soldier.player
	for slot: int in _soldier.weapons.size():
		var weapon: StringName = _soldier.weapons[slot].get_id()
		var label: Label = %Weapons.get_child(slot)
		var rounds: String = "…" if player.get_refusal(weapon) == &"reloading" else str(maxi(player.get_rounds(weapon), 0))
		label.text = "%d  %s\n%s" % [slot + 1, weapon.capitalize(), rounds]
		label.modulate = Color.WHITE if _soldier.weapons[slot] == _soldier.gun.weapon else IDLE_WEAPON
	%Link.text = "%d ms round trip, %d%% loss" % [roundi(player.get_round_trip() * 1000), roundi(player.simulated_loss * 100)]
	%Menu.visible = Input.mouse_mode != Input.MOUSE_MODE_CAPTURED
	%Board.visible = %Menu.visible or _winner or Input.is_action_pressed(&"scores")
	%Reticle.visible = _soldier.is_alive() and not %Board.visible
	if _winner:
		%Banner.text = "%s wins" % Messages.Team.find_key(_winner).capitalize()
	else:
		%Banner.text = "" if _soldier.is_alive() else _farewell


# The bots get the same link, to be fair.
func _set_link() -> void:
	%RoundTripLabel.text = "Added round trip: %d ms" % roundi(%RoundTrip.value * 1000)
	%LossLabel.text = "Packet loss: %d%%" % roundi(%Loss.value * 100)
	for player: TrueArcPlayer in TrueArc.find_all(_soldier.get_parent(), TrueArcPlayer):
		player.simulated_round_trip = %RoundTrip.value
		player.simulated_loss = %Loss.value


func _on_struck(event: TrueArcEvent) -> void:
	if event.target == _soldier.player.id:
		var is_blast: bool = event.kind == TrueArcEvent.Kind.BLAST
		%Reticle.mark_hurt(event.position - _soldier.position if is_blast else -event.velocity)


func _on_told(message: Array) -> void:
	match message:
		[Messages.Kind.ROW, var id, var player_name, var team, var kills, var deaths]:
			_rows[id] = {"name": player_name, "team": team, "kills": kills, "deaths": deaths}
			_fill_table()
		[Messages.Kind.LEFT, var id]:
			_rows.erase(id)
			_fill_table()
		[Messages.Kind.KILL, var killer, var victim, var weapon, var is_head_shot]:
			_tell_of_kill(killer, victim, "head shot" if is_head_shot else String(weapon))
		[Messages.Kind.SCORE, var blue, var red, var winner]:
			%Blue.text = str(blue)
			%Red.text = str(red)
			_winner = winner
		[Messages.Kind.HEALTH, var health]:
			%Health.text = str(health)
			%HealthBar.value = health
		[Messages.Kind.DAMAGE_DEALT, var is_kill]:
			%Reticle.mark_hit(is_kill)


func _tell_of_kill(killer: int, victim: int, means: String) -> void:
	if not _rows.has(killer) or not _rows.has(victim):
		return
	var line: HBoxContainer = HBoxContainer.new()
	line.alignment = BoxContainer.ALIGNMENT_END
	_add_label(line, _rows[killer].name, _rows[killer].team)
	_add_label(line, means)
	_add_label(line, _rows[victim].name, _rows[victim].team)
	%Feed.add_child(line)
	line.create_tween().tween_callback(line.queue_free).set_delay(FEED_TIME)
	if victim == _soldier.player.id:
		_farewell = "You blew yourself up" if killer == victim else "Killed by %s" % _rows[killer].name


func _fill_table() -> void:
	for cell: Node in %Table.get_children():
		cell.free()
	for heading: String in ["Player", "Kills", "Deaths"]:
		_add_label(%Table, heading)
	var rows: Array = _rows.values()
	rows.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return [a.team, -a.kills] < [b.team, -b.kills])
	for row: Dictionary in rows:
		for key: String in ["name", "kills", "deaths"]:
			_add_label(%Table, str(row[key]), row.team)


static func _add_label(parent: Node, text: String, team: int = 0) -> void:
	var label: Label = Label.new()
	label.text = text
	label.size_flags_horizontal = SIZE_EXPAND_FILL if parent is GridContainer else SIZE_FILL
	label.add_theme_color_override(&"font_color", Messages.TEAM_COLORS.get(team, Color.WHITE).lightened(0.3))
	parent.add_child(label)
