//! Draws a sheet of seeds, for judging an algorithm by eye.
//!
//! `cargo run -p mapgen-core --example sheet -- out.png '{"algorithm": "caves"}' [columns] [rows] [scale]`
//!
//! The JSON overrides fields of the default recipe, as a save spells them. A path that ends in `.txt` gets the maps
//! as text.

use std::error::Error;
use std::fs::File;

use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::map::CellState;
use mapgen_core::{Map, Recipe, generate};
use serde_json::Value;

const ROCK: [u8; 3] = [20, 17, 27];
const ROOM_TINTS: [[u8; 3]; 6] = [
    [214, 200, 170],
    [176, 200, 184],
    [180, 190, 218],
    [216, 182, 170],
    [200, 184, 210],
    [198, 206, 160],
];

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [path, overrides, numbers @ ..] = &args[..] else {
        return Err("usage: sheet OUT.png JSON".into());
    };
    let number =
        |index: usize, default: i32| numbers.get(index).map_or(Ok(default), |text| text.parse());
    let seeds = Rect::of_size(Cell::new(number(0, 4)?, number(1, 4)?));
    let scale = number(2, 3)?;

    let mut fields = serde_json::to_value(Recipe::default())?;
    for (key, value) in serde_json::from_str::<serde_json::Map<String, Value>>(overrides)? {
        fields[key] = value;
    }
    let recipe: Recipe = serde_json::from_value(fields)?;
    if path.ends_with(".txt") {
        let text = |seed| {
            Ok(format!(
                "MAP\n{}\nEND\n",
                generate(
                    &Recipe {
                        seed,
                        ..recipe.clone()
                    },
                    &mut ()
                )?
                .to_ascii()
            ))
        };
        let texts = (recipe.seed..).take(seeds.area() as usize).map(text);
        return Ok(std::fs::write(
            path,
            texts.collect::<mapgen_core::Result<String>>()?,
        )?);
    }

    let pitch = (recipe.size() + Cell::splat(2)) * scale;
    let mut sheet = Grid::new(
        Cell::new(pitch.x * seeds.width(), pitch.y * seeds.height()),
        ROCK,
    );
    for (seed, place) in (recipe.seed..).zip(seeds.cells()) {
        let map = generate(
            &Recipe {
                seed,
                ..recipe.clone()
            },
            &mut (),
        )?;
        let corner = Cell::new(place.x * pitch.x, place.y * pitch.y) + Cell::splat(scale);
        for cell in map.bounds().cells() {
            Rect::new(corner + cell * scale, Cell::splat(scale))
                .cells()
                .for_each(|p| sheet[p] = color(&map, cell));
        }
    }

    let mut encoder = png::Encoder::new(
        File::create(path)?,
        sheet.size().x as u32,
        sheet.size().y as u32,
    );
    encoder.set_color(png::ColorType::Rgb);
    Ok(encoder
        .write_header()?
        .write_image_data(sheet.values().as_flattened())?)
}

fn color(map: &Map, cell: Cell) -> [u8; 3] {
    let near = |mark: Cell| {
        Rect::of_cell(mark)
            .grown(i32::from(!map.recipe().is_side_view()))
            .contains(cell)
    };
    match map.state(cell) {
        CellState::Empty => ROCK,
        CellState::Wall if map.hidden_cells().any(|secret| secret == cell) => [176, 85, 216],
        CellState::Wall => [74, 70, 98],
        CellState::Floor if map.ends().is_some_and(|ends| near(ends.start)) => [40, 190, 80],
        CellState::Floor if map.ends().is_some_and(|ends| near(ends.exit)) => [225, 50, 50],
        CellState::Floor
            if map
                .locks()
                .iter()
                .any(|lock| near(lock.key) && !lock.is_shortcut) =>
        {
            [250, 210, 0]
        }
        CellState::Floor if map.feature(cell).is_some_and(|it| it.color != 0) => {
            let [red, green, blue, _] = map.feature(cell).map_or(0, |it| it.color).to_be_bytes();
            [red, green, blue]
        }
        CellState::Floor if map.feature(cell).is_some() => {
            match map.feature(cell).and_then(|it| it.character()) {
                Some('~') => [36, 80, 184],
                Some('-') => [127, 166, 208],
                Some('^') => [226, 80, 26],
                Some(':') => [0, 0, 0],
                Some('=') => [138, 90, 42],
                Some('*') => [109, 113, 144],
                _ => [127, 168, 97],
            }
        }
        CellState::Floor => match map.rooms().id_at(cell) {
            Some(id) if map.rooms()[id].prefab.is_some() => [110, 170, 250],
            Some(id) => ROOM_TINTS[id.index() % ROOM_TINTS.len()],
            None => [160, 150, 140],
        },
        CellState::LockedDoor => [255, 0, 200],
        CellState::Door | CellState::OpenDoor => [230, 130, 40],
    }
}
