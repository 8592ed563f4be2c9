//! Draws the built-in art into `themes` and `features` in `addons/map_generator`. Run
//! `cargo run -p mapgen-art` after any change here, and commit the result.

mod atlas;
mod boulders;
mod canvas;
mod crypt;
mod decor;
mod doors;
mod features;
mod masonry;
mod neighbours;
mod noise;
mod ornaments;
mod palette;
mod props;
mod relief;
mod resources;
mod themes;
mod tile;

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
fn files() -> impl Iterator<Item = (String, Content)> {
    [("themes", theme_files()), ("features", feature_files())]
        .into_iter()
        .flat_map(|(folder, files)| {
            files
                .into_iter()
                .map(move |(name, content)| (format!("{folder}/{name}"), content))
        })
}

fn feature_files() -> Vec<(String, Content)> {
    let features = features::all();
    let mut files = vec![(
        "tiles.tres".to_owned(),
        Content::Text(features::tile_set(&features)),
    )];
    for (id, feature) in features.iter().enumerate() {
        files.push((
            format!("{}.png", feature.name),
            Content::Image(feature.image()),
        ));
        files.push((
            format!("{}.tres", feature.name),
            Content::Text(features::resource(id, feature)),
        ));
    }
    files
}

fn theme_files() -> Vec<(String, Content)> {
    let themes = themes::all();
    let mut files = vec![
        ("props.png".to_owned(), Content::Image(props::sheet())),
        (
            "tiles.tres".to_owned(),
            Content::Text(resources::tile_set(&themes)),
        ),
    ];
    for (id, theme) in themes.iter().enumerate() {
        files.push((
            format!("{}.png", theme.name),
            Content::Image(atlas::image(theme)),
        ));
        files.push((
            format!("{}.tres", theme.name),
            Content::Text(resources::theme(id, theme)),
        ));
    }
    files.extend([
        ("doors.png".to_owned(), Content::Image(doors::stand_ins())),
        (
            "door_tiles.tres".to_owned(),
            Content::Text(doors::STAND_IN_TILE_SET.to_owned()),
        ),
        ("crypt.png".to_owned(), Content::Image(crypt::image())),
        (
            "crypt_tiles.tres".to_owned(),
            Content::Text(crypt::tile_set()),
        ),
        (
            "crypt_example.tscn".to_owned(),
            Content::Text(crypt::example_scene()),
        ),
        ("crypt.tres".to_owned(), Content::Text(crypt::theme())),
    ]);
    files
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    /// Size and pixels, because the compressed bytes may change with the encoder's version.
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
