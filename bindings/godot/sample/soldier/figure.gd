@tool
class_name Figure
extends TrueArcBody
## A soldier's body: what others see, and what their shots hit.

## The material that has its team's colour.
@export var uniform: StandardMaterial3D

@onready var look: TrueArcJoint = %look
