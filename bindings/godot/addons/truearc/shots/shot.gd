class_name TrueArcShot
extends RefCounted
## A shot to fire or to preview. A [TrueArcGun] makes its own.

## The name of the weapon.
var weapon: StringName
## Where it starts. A player's shot always starts at that player's eye.
var origin: Vector3
## Which way it goes. It may have any length but zero.
var direction: Vector3 = Vector3.FORWARD
## The shooter's velocity, of which the shot inherits its weapon's share.
var shooter_velocity: Vector3
## The share of the weapon's launch speed that it gets, from the weapon's least to 1.
var power: float = 1
## The seconds of its fuse that burned before the throw.
var cook: float = 0
## The id of the target that it homes on.
var lock: int = TrueArc.NONE
## In a match or for a host, the id of the target that fires it. The shot does not hit that target
## as it leaves, and has its team.
var shooter: int = TrueArc.NONE
