class_name Messages
## The game's own messages. Each is an array whose first item is its kind.

enum Team { BLUE = 1, RED = 2 }

enum Kind {
	ROW, ## To all: a player's id, name, team, kills and deaths.
	LEFT, ## To all: a player's id.
	KILL, ## To all: the ids of the killer and the victim, the weapon, and whether it was a head shot.
	SCORE, ## To all: blue's kills, red's, and the team that has won or 0.
	HEALTH, ## To one player: its health.
	DAMAGE_DEALT, ## To one player: whether its hit killed.
	FACE, ## To one player as it respawns: its yaw.
}

## The only message that a player sends.
const RELOAD: PackedByteArray = [1]
const KILLS_TO_WIN: int = 25
const TEAM_COLORS: Dictionary[int, Color] = {Team.BLUE: Color("3d8bff"), Team.RED: Color("f0503c")}
