# Works out the score of the team deathmatch sample from an array of the lines that
# `truearc replay --combat-log --json` prints. It takes the rules from docs/hosts.md, and nothing
# from the host. $kills is the number that wins a round.

def damage:
  if .event == "blast" then 150 * (1 - .distance / 6) * .exposure | floor
  elif .weapon == "rifle" then [.parts[] | {head: 70, chest: 35, pelvis: 25}[.] // 15] | max
  else 0 end;

def new_life: . + {health: 100, died: infinite};

def award_round: if .winner then .wins[.winner] += 1 else . end;

def take_reset:
  award_round
  | . + {winner: null, ended: infinite, kills: [0, 0, 0]}
  | .players[] |= new_life;

def take_state($line):
  .players[$line.target_name] |= (
    . // {kills: 0, deaths: 0, damage: 0, health: 0, state: "dead"}
    | if $line.state == "dead" and .health > 0 then
        error("\($line.target_name) was made dead at \($line.time) s with health \(.health)")
      elif $line.state != "dead" and .state == "dead" then new_life
      else . end
    | .state = $line.state);

def counts($hit):
  .players[$hit.shooter_name] as $shooter
  | $hit.shooter_team != $hit.target_team and $hit.time <= .ended
    and $hit.fired <= $shooter.died and .players[$hit.target_name].health > 0;

def take_kill($hit):
  .players[$hit.target_name] |= (.deaths += 1 | .died = $hit.time)
  | .players[$hit.shooter_name].kills += 1
  | .kills[$hit.shooter_team] += 1
  | if .kills[$hit.shooter_team] >= $kills then .winner = $hit.shooter_team | .ended = $hit.time
    else . end;

def take_hit($hit):
  ([($hit | damage), .players[$hit.target_name].health] | min) as $damage
  | .players[$hit.target_name].health -= $damage
  | .players[$hit.shooter_name].damage += $damage
  | if .players[$hit.target_name].health == 0 then take_kill($hit) else . end;

reduce (.[] | select(.event)) as $line ({players: {}, wins: [0, 0, 0]};
  if $line.event == "reset" then take_reset
  elif $line.event == "state" then take_state($line)
  elif counts($line) then take_hit($line)
  else . end)
| award_round
| "Final score: red \(.wins[1]), blue \(.wins[2])",
  (.players | to_entries[] | "\(.key) \(.value.kills) \(.value.deaths) \(.value.damage)")
