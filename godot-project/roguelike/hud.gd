class_name Hud
extends CanvasLayer
## Shows the run, and short messages.

var _fade: Tween

@onready var _message: Label = $Message


func show_run(run: Run) -> void:
	for heart: Control in %Hearts.get_children():
		heart.modulate = Color.WHITE if heart.get_index() < run.health else Color(0.2, 0.3, 0.4)
	%Coins.text = str(run.coins)
	%Keys.text = str(run.keys.size())
	%Digs.text = str(run.digs)


func show_floor(title: String, seed_text: String) -> void:
	%Floor.text = title
	%Seed.text = "Seed " + seed_text
	flash(Color.BLACK)
	say(title)


func say(text: String) -> void:
	if _fade:
		_fade.kill()
	_message.text = text
	_message.modulate.a = 1.0
	_fade = create_tween()
	_fade.tween_property(_message, "modulate:a", 0.0, 0.6).set_delay(2.0)


## Covers the game with a colour that fades away.
func flash(color: Color) -> void:
	$Flash.color = color
	create_tween().tween_property($Flash, "color:a", 0.0, 0.5)
