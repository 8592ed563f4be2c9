//! The built-in MeshLibrary. It is made of boxes, for a new GridMap: cells of two metres, whose
//! origins lie a metre above the floor. The binding's `Part` has its ids.

mod textures;

use std::fmt::Write;

use crate::palette::Colour;
use textures::SIDE;

type Texture = fn(i32, i32) -> Colour;

const TEXTURES: [(&str, Texture); 5] = [
    ("bricks", textures::bricks),
    ("flagstones", textures::flagstones),
    ("planks", textures::planks),
    ("plates", textures::plates),
    ("speckles", textures::speckles),
];

/// A name, a texture, the size of the box, and its middle as seen from the middle of the floor.
const ITEMS: [(&str, &str, [f32; 3], [f32; 3]); 11] = [
    ("Floor", "flagstones", [2.0, 0.25, 2.0], [0.0, -0.125, 0.0]),
    ("Wall", "bricks", [2.0, 3.0, 2.0], [0.0, 1.5, 0.0]),
    ("Panel", "bricks", [2.0, 3.0, 0.25], [0.0, 1.5, -1.0]),
    (
        "Post",
        "flagstones",
        [0.375, 3.0625, 0.375],
        [0.0, 1.53125, 0.0],
    ),
    ("Ceiling", "bricks", [2.0, 0.25, 2.0], [0.0, 3.125, 0.0]),
    ("Door", "planks", [2.0, 2.375, 0.125], [0.0, 1.1875, 0.0]),
    (
        "Doorway",
        "flagstones",
        [2.0, 0.625, 0.3125],
        [0.0, 2.6875, 0.0],
    ),
    (
        "Locked door",
        "plates",
        [2.0, 2.375, 0.125],
        [0.0, 1.1875, 0.0],
    ),
    ("Crate", "planks", [1.5, 1.0, 1.5], [0.0, 0.5, 0.0]),
    ("Pillar", "speckles", [1.25, 3.0, 1.25], [0.0, 1.5, 0.0]),
    ("Slab", "speckles", [2.0, 0.25, 2.0], [0.0, -0.125, 0.0]),
];

pub(crate) fn library() -> String {
    let mut text = String::from("[gd_resource type=\"MeshLibrary\" format=3]\n");
    for (name, texture) in TEXTURES {
        text += &material(name, texture);
    }
    let mut items = String::new();
    for (id, (name, texture, [width, height, depth], [x, y, z])) in ITEMS.into_iter().enumerate() {
        let size = format!("size = Vector3({width}, {height}, {depth})");
        let place = format!(
            "Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, {x}, {}, {z})",
            y - 1.0
        );
        let _ = write!(
            text,
            "\n[sub_resource type=\"BoxMesh\" id=\"mesh_{id}\"]\n\
             material = SubResource(\"{texture}\")\n\
             {size}\n\
             \n[sub_resource type=\"BoxShape3D\" id=\"shape_{id}\"]\n\
             {size}\n"
        );
        let _ = write!(
            items,
            "item/{id}/name = \"{name}\"\n\
             item/{id}/mesh = SubResource(\"mesh_{id}\")\n\
             item/{id}/mesh_transform = {place}\n\
             item/{id}/shapes = [SubResource(\"shape_{id}\"), {place}]\n"
        );
    }
    text + "\n[resource]\n" + &items + "metadata/_map_generator_built_in = true\n"
}

/// The picture is inside the file, so that no import setting can blur it.
fn material(name: &str, texture: Texture) -> String {
    let bytes: Vec<String> = mipmaps(texture).iter().map(u32::to_string).collect();
    format!(
        "\n[sub_resource type=\"Image\" id=\"{name}_image\"]\n\
         data = {{\n\
         \"data\": PackedByteArray({}),\n\
         \"format\": \"RGB8\",\n\
         \"height\": {SIDE},\n\
         \"mipmaps\": true,\n\
         \"width\": {SIDE}\n\
         }}\n\
         \n[sub_resource type=\"ImageTexture\" id=\"{name}_texture\"]\n\
         image = SubResource(\"{name}_image\")\n\
         \n[sub_resource type=\"StandardMaterial3D\" id=\"{name}\"]\n\
         albedo_texture = SubResource(\"{name}_texture\")\n\
         uv1_scale = Vector3(0.5, 0.5, 0.5)\n\
         uv1_triplanar = true\n\
         texture_filter = 2\n",
        bytes.join(", ")
    )
}

/// The red, green and blue of each pixel, at full size and then at each half size.
fn mipmaps(texture: Texture) -> Vec<u32> {
    let mut bytes = Vec::new();
    for step in (0..=SIDE.ilog2()).map(|level| 1 << level) {
        let side = SIDE / step;
        for pixel in 0..side * side {
            let (left, top) = (pixel % side * step, pixel / side * step);
            let covered =
                (0..step * step).map(|index| texture(left + index % step, top + index / step));
            for channel in 0..3 {
                let sum: u32 = covered
                    .clone()
                    .map(|colour| u32::from(colour[channel]))
                    .sum();
                bytes.push(sum / (step * step) as u32);
            }
        }
    }
    bytes
}
