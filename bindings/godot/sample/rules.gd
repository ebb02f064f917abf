class_name Rules
extends Node
## The host's side of the game: health, ammunition, respawns, doors and the score.

const MAX_HEALTH: float = 100
const RIFLE_DAMAGE: Dictionary[StringName, float] = {&"head": 70, &"chest": 28}
const LIMB_DAMAGE: float = 19
## A round that arrives more slowly than this, as after a crate, does less.
const FULL_DAMAGE_SPEED: float = 850
const BLAST_DAMAGE: float = 150
const BLAST_PUSH: float = 11
const ROUNDS: Dictionary[StringName, int] = {&"rifle": 30, &"grenade": 3, &"rocket": 2}
const RELOAD_TIME: float = 1.5
const RESPAWN_TIME: float = 2.5
const PAUSE_TIME: float = 6
const HEALING_DELAY: float = 4
const HEALING_RATE: float = 25


class Record:
	var id: int
	var name: String
	var team: int
	var kills: int = 0
	var deaths: int = 0
	var health: float = 0
	var hurt_at: float = -INF
	var spawned_at: float = 0
	var reloaded_at: float = -INF


@export var host: TrueArcHost

var records: Dictionary[int, Record] = {}
var kills_to_win: int = Messages.KILLS_TO_WIN

var _scores: Dictionary[int, int] = {Messages.Team.BLUE: 0, Messages.Team.RED: 0}
var _winner: int = 0
var _won_at: float = 0


func _ready() -> void:
	host.player_joined.connect(_on_player_joined)
	host.player_left.connect(_on_player_left)
	host.hit.connect(_on_hit)
	host.blast.connect(_on_blast)
	host.message_received.connect(_on_message)


func _physics_process(delta: float) -> void:
	if not host.is_playing():
		return
	var now: float = host.get_room_time()
	if _winner and now > _won_at + PAUSE_TIME:
		_begin_round()
	for record: Record in records.values():
		if record.health <= 0:
			if not _winner and now > record.hurt_at + RESPAWN_TIME:
				_respawn(record)
			continue
		if record.health < MAX_HEALTH and now > record.hurt_at + HEALING_DELAY:
			_set_health(record, record.health + HEALING_RATE * delta)
		if host.get_rounds(record.id, &"rifle") == 0:
			_reload(record)
	for door: DoorGuide in get_tree().get_nodes_in_group(&"doors"):
		door.slide(_list_feet(), delta)


func _on_player_joined(id: int, player_name: String, team: int) -> void:
	if not _scores.has(team):
		return
	var record: Record = records.get_or_add(id, Record.new())
	record.id = id
	record.name = player_name
	record.team = team
	_send_scoreboard(records.values())


func _on_player_left(id: int) -> void:
	records.erase(id)
	host.send_to_all(var_to_bytes([Messages.Kind.LEFT, id]))


func _on_message(from: int, bytes: PackedByteArray) -> void:
	if bytes == Messages.RELOAD and records.has(from) and host.get_rounds(from, &"rifle") < ROUNDS[&"rifle"]:
		_reload(records[from])


func _on_hit(event: TrueArcEvent) -> void:
	if event.weapon != &"rifle":
		return
	var worst: float = 0
	for part: StringName in event.parts:
		worst = maxf(worst, RIFLE_DAMAGE.get(part, LIMB_DAMAGE))
	_hurt(event, worst * minf(event.velocity.length() / FULL_DAMAGE_SPEED, 1))


func _on_blast(event: TrueArcEvent) -> void:
	var victim: Record = records.get(event.target)
	var shooter: Record = records.get(event.shooter)
	var force: float = event.exposure * (1 - event.distance / host.level.get_weapon(event.weapon).blast_radius)
	if victim == null or shooter == null or (victim.team == shooter.team and victim != shooter) or force <= 0:
		return
	_hurt(event, BLAST_DAMAGE * force * (0.3 if victim == shooter else 1.0))
	for state: Dictionary in host.get_target_states():
		if state.target == victim.id and victim.health > 0:
			host.push(victim.id, event.position.direction_to(state.position + Vector3.UP * 1.2) * BLAST_PUSH * force, 1.5)


# A late shot's hit may belong to an earlier life, and several may be fatal at once. Only one kills.
func _hurt(event: TrueArcEvent, damage: float) -> void:
	var victim: Record = records.get(event.target)
	if victim == null or victim.health <= 0 or event.time < victim.spawned_at or _winner:
		return
	victim.hurt_at = host.get_room_time()
	_set_health(victim, victim.health - damage)
	if event.shooter != victim.id and records.has(event.shooter):
		host.send_to_player(event.shooter, var_to_bytes([Messages.Kind.DAMAGE_DEALT, victim.health <= 0]))
	if victim.health <= 0:
		_kill(victim, records.get(event.shooter, victim), event)


func _kill(victim: Record, killer: Record, event: TrueArcEvent) -> void:
	host.set_state(victim.id, TrueArc.State.DEAD)
	victim.deaths += 1
	if killer != victim:
		killer.kills += 1
		_scores[killer.team] += 1
	if _scores[killer.team] >= kills_to_win:
		_winner = killer.team
		_won_at = host.get_room_time()
	host.send_to_all(var_to_bytes([Messages.Kind.KILL, killer.id, victim.id, event.weapon, &"head" in event.parts]))
	_send_scoreboard([killer, victim])


func _begin_round() -> void:
	host.reset()
	_winner = 0
	_scores = {Messages.Team.BLUE: 0, Messages.Team.RED: 0}
	for record: Record in records.values():
		record.kills = 0
		record.deaths = 0
		_respawn(record)
	_send_scoreboard(records.values())


func _respawn(record: Record) -> void:
	var spawns: Array[Node] = get_tree().get_nodes_in_group("spawns_%d" % record.team)
	var spawn: TrueArcSpawn = spawns[(record.id + record.deaths + randi() % 2) % spawns.size()]
	host.place(record.id, spawn.global_position, spawn.global_rotation.y)
	host.set_state(record.id, TrueArc.State.ALIVE)
	for weapon: StringName in ROUNDS:
		host.set_ammo(record.id, weapon, ROUNDS[weapon])
	host.send_to_player(record.id, var_to_bytes([Messages.Kind.FACE, spawn.global_rotation.y]))
	record.spawned_at = host.get_room_time()
	_set_health(record, MAX_HEALTH)


# The room's count of rounds lags behind a grant, so one is not repeated at once.
func _reload(record: Record) -> void:
	if host.get_room_time() > maxf(record.reloaded_at + RELOAD_TIME, record.spawned_at + 0.5):
		record.reloaded_at = host.get_room_time()
		host.set_ammo(record.id, &"rifle", ROUNDS[&"rifle"], RELOAD_TIME)


func _set_health(record: Record, health: float) -> void:
	var shown: int = ceili(record.health)
	record.health = clampf(health, 0, MAX_HEALTH)
	if ceili(record.health) != shown:
		host.send_to_player(record.id, var_to_bytes([Messages.Kind.HEALTH, ceili(record.health)]))


func _send_scoreboard(changed: Array) -> void:
	for record: Record in changed:
		host.send_to_all(var_to_bytes([Messages.Kind.ROW, record.id, record.name, record.team, record.kills, record.deaths]))
	host.send_to_all(var_to_bytes([Messages.Kind.SCORE, _scores[Messages.Team.BLUE], _scores[Messages.Team.RED], _winner]))


func _list_feet() -> Array[Vector3]:
	var feet: Array[Vector3] = []
	for state: Dictionary in host.get_target_states():
		feet.append(state.position)
	return feet
