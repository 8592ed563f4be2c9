//! Draws the built-in art into `addons/map_generator`, and writes the resources that use it. Run
//! `cargo run -p mapgen-art` after any change here, and commit the result.

mod atlas;
mod boulders;
mod canvas;
mod crypt;
mod decor;
mod doors;
mod features;
mod furniture;
mod masonry;
mod meshes;
mod neighbours;
mod noise;
mod ornaments;
mod outdoors;
mod palette;
mod props;
mod relief;
mod resources;
mod side_view;
mod themes;
mod tile;
mod tile_set_text;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::canvas::Canvas;

enum Content {
    Image(Canvas),
    Text(String),
}

fn main() -> Result<()> {
    for (name, content) in files() {
        let bytes = match content {
            Content::Image(image) => image.to_png()?,
            Content::Text(text) => text.into_bytes(),
        };
        let path = addon_dir().join(name);
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn addon_dir() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../addons/map_generator")
}

/// Every generated file, by its path in the addon.
fn files() -> Vec<(String, Content)> {
    let mut files = theme_files();
    files.extend(feature_files());
    files.extend(outdoor_files());
    files.extend(furniture_files());
    files.extend(side_view_files());
    files
}

fn theme_files() -> Vec<(String, Content)> {
    let themes = themes::all();
    let mut files = vec![
        image("themes/props.png", props::sheet()),
        text("themes/tiles.tres", resources::tile_set(&themes)),
        image("themes/doors.png", doors::stand_ins()),
        text("themes/door_tiles.tres", doors::stand_in_tile_set()),
        image("themes/crypt.png", crypt::image()),
        text("themes/crypt_tiles.tres", crypt::tile_set()),
        text("themes/crypt_example.tscn", crypt::example_scene()),
        text("themes/crypt.tres", crypt::theme()),
        text("themes/meshes.tres", meshes::library()),
    ];
    for (id, theme) in themes.iter().enumerate() {
        let stem = format!("themes/{}", theme.name);
        files.push(image(&format!("{stem}.png"), atlas::image(theme)));
        files.push(text(
            &format!("{stem}.tres"),
            resources::theme(id, theme, "tiles.tres"),
        ));
    }
    files
}

fn feature_files() -> Vec<(String, Content)> {
    let features = features::all();
    let mut files = vec![text("features/tiles.tres", features::tile_set(&features))];
    for (id, feature) in features.iter().enumerate() {
        let stem = format!("features/{}", feature.name);
        files.push(image(&format!("{stem}.png"), feature.image()));
        files.push(text(
            &format!("{stem}.tres"),
            features::resource(id, feature),
        ));
    }
    files
}

fn outdoor_files() -> Vec<(String, Content)> {
    let folder = "features/outdoors";
    let pictures = outdoors::all();
    let tile_set = features::tile_set(&pictures);
    let mut files = vec![text(&format!("{folder}/tiles.tres"), tile_set)];
    for picture in &pictures {
        let path = format!("{folder}/{}.png", picture.name);
        files.push(image(&path, picture.image()));
    }
    for (name, resource) in outdoors::resources(&pictures) {
        files.push(text(&format!("{folder}/{name}.tres"), resource));
    }
    files
}

fn side_view_files() -> Vec<(String, Content)> {
    let theme = side_view::theme();
    let features = side_view::features();
    let mut files = vec![
        image("themes/side_view.png", atlas::image(&theme)),
        text(
            "themes/side_view.tres",
            resources::theme(0, &theme, "side_view_tiles.tres"),
        ),
        text("themes/side_view_tiles.tres", resources::tile_set(&[theme])),
        text(
            "features/side_view/tiles.tres",
            features::tile_set(&features),
        ),
    ];
    for (id, feature) in features.iter().enumerate() {
        let stem = format!("features/side_view/{}", feature.name);
        files.push(image(&format!("{stem}.png"), feature.image()));
        files.push(text(
            &format!("{stem}.tres"),
            side_view::resource(id, feature),
        ));
    }
    files
}

fn furniture_files() -> Vec<(String, Content)> {
    let kinds = furniture::all();
    let sheet = furniture::Sheet::of(&kinds);
    let mut files = vec![
        image("furniture/furniture.png", sheet.image()),
        text("furniture/tiles.tres", sheet.tile_set()),
    ];
    for kind in &kinds {
        let path = format!("room_kinds/{}.tres", kind.role);
        files.push(text(&path, furniture::resource(kind, &sheet)));
    }
    files
}

fn image(path: &str, canvas: Canvas) -> (String, Content) {
    (path.to_owned(), Content::Image(canvas))
}

fn text(path: &str, text: String) -> (String, Content) {
    (path.to_owned(), Content::Text(text))
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    /// A PNG's size and pixels. These are compared, because the compressed bytes may change with
    /// the encoder's version.
    fn decode(bytes: Vec<u8>) -> Result<((u32, u32), Vec<u8>)> {
        let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info()?;
        let mut pixels = vec![0; reader.output_buffer_size().context("image too large")?];
        reader.next_frame(&mut pixels)?;
        Ok((reader.info().size(), pixels))
    }

    #[test]
    fn committed_files_match_the_generator() -> Result<()> {
        for (name, content) in files() {
            let committed = fs::read(addon_dir().join(&name)).context(name.clone())?;
            let same = match content {
                Content::Image(image) => decode(committed)? == decode(image.to_png()?)?,
                Content::Text(text) => String::from_utf8(committed)?.replace("\r\n", "\n") == text,
            };
            assert!(same, "{name} is out of date: run `cargo run -p mapgen-art`");
        }
        Ok(())
    }
}
