@tool
extends Label
## Shows how likely each entry of a spawn table is to be drawn, at the generator's depth.

const Inspected := preload("inspected.gd")

var _rule: MapGenSpawnRule
var _generator: MapGenerator


func _init(rule: MapGenSpawnRule) -> void:
	_rule = rule
	name = "Odds"
	autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	mouse_filter = Control.MOUSE_FILTER_PASS
	tooltip_text = "The odds of a draw for as long as the budget and the caps allow every entry."


func _ready() -> void:
	_generator = Inspected.generator()
	_refresh()


# Nothing announces a change inside an entry.
func _process(_delta: float) -> void:
	_refresh()


func _refresh() -> void:
	var depth := _generator.depth if is_instance_valid(_generator) else 0
	var total := 0.0
	for entry: MapGenSpawnEntry in _rule.entries:
		total += _weight_at(entry, depth)
	var lines: PackedStringArray = ["Odds at depth %d:" % depth]
	for index in _rule.entries.size():
		var entry: MapGenSpawnEntry = _rule.entries[index]
		if entry:
			var title := entry.entry_name if entry.entry_name else str(index)
			var percent := 100.0 * _weight_at(entry, depth) / total if total > 0.0 else 0.0
			lines.append("%s: %.1f%%" % [title, percent])
	visible = lines.size() > 1
	text = "\n".join(lines)


func _weight_at(entry: MapGenSpawnEntry, depth: int) -> float:
	if not entry or entry.max_count == 0 or depth < entry.min_depth:
		return 0.0
	if entry.max_depth != -1 and depth > entry.max_depth:
		return 0.0
	return maxf(entry.weight, 0.0)
