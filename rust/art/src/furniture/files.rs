//! The text of the MapGenRoomKind resources. Paths in them are relative, so that the addon can be
//! moved.

use super::kind::{Kind, Piece};
use super::sheet::{Sheet, cells_of};
use crate::canvas::Canvas;
use crate::tile_set_text::coords_array;

pub(crate) fn resource(kind: &Kind, sheet: &Sheet) -> String {
    let role = kind.role;
    let mut parts = brush("floor", &kind.floor, &[], sheet);
    let mut rules = Vec::new();
    for piece in &kind.pieces {
        parts += &brush(piece.name, &piece.fronts, &piece.sides, sheet);
        parts += &rule(piece);
        rules.push(format!("SubResource(\"{}\")", piece.name));
    }
    let rules = rules.join(", ");
    let settings = kind.settings.join("\n");
    format!(
        r#"[gd_resource type="MapGenRoomKind" format=3]

[ext_resource type="TileSet" path="../furniture/tiles.tres" id="tiles"]
{parts}
[resource]
resource_name = "{role}"
role = &"{role}"
spawn_rules = Array[MapGenSpawnRule]([{rules}])
tile_set = ExtResource("tiles")
floor = SubResource("floor_brush")
{settings}
"#
    )
}

fn rule(piece: &Piece) -> String {
    let name = piece.name;
    let (columns, rows) = cells_of(&piece.fronts[0]);
    // Only what lies flat has no headroom.
    let rows = (rows - 1).max(1);
    let settings = piece.settings.join("\n");
    format!(
        r#"
[sub_resource type="MapGenSpawnRule" id="{name}"]
resource_name = "{name}"
rule_name = "{name}"
tile_set = ExtResource("tiles")
brush = SubResource("{name}_brush")
footprint = Vector2i({columns}, {rows})
{settings}
"#
    )
}

fn brush(name: &str, fronts: &[Canvas], sides: &[Canvas], sheet: &Sheet) -> String {
    let coords =
        |pictures: &[Canvas]| coords_array(pictures.iter().filter_map(|it| sheet.coords_of(it)));
    let mut text = format!("\n[sub_resource type=\"MapGenBrush\" id=\"{name}_brush\"]\n");
    text += &format!("atlas_coords = {}\n", coords(fronts));
    if !sides.is_empty() {
        text += &format!("side_coords = {}\n", coords(sides));
    }
    text
}
