use mapgen_core::grid::{Cell, Grid, Rect};
use mapgen_core::recipe::Jumper;
use mapgen_core::world::World;
use mapgen_core::{Level, Map, Ratio, Recipe, Warning};

use crate::dice::Dice;
use crate::platformer::{Platformer, Tile, solid_tile_of};
use crate::support::assert_mentions;

/// Joins three chunks by three, walled in. From anywhere in them, the player gets to the world's start,
/// and from there into each.
fn check_world(recipe: &Recipe, size: i32) {
    let mut world = Level::new(World::new(recipe, size).unwrap());
    let chunks = Rect::new(Cell::splat(-1), Cell::splat(3));
    let area = Rect::new(chunks.min * size, chunks.size() * size);
    let tiles: Grid<Tile> = world.sample(area, solid_tile_of);
    let lacks_footholds = |map: &Map, _| map.warnings().contains(&Warning::ChunkLacksFootholds);
    let is_bare: Grid<bool> = world.sample(area, lacks_footholds);
    assert!(
        !area.cells().any(|cell| is_bare[cell - area.min]),
        "a chunk has no footholds"
    );
    let game = Platformer::new(tiles, recipe.side_view.as_ref().unwrap());
    let context = || format!("at {size} in {}", serde_json::to_string(recipe).unwrap());

    let start = game.spots_on(world.start() - area.min).next();
    let start = start.unwrap_or_else(|| panic!("the start is in the air {}", context()));
    let mut spots = game.spots_around(start);
    // The lowest row is where the player would fall on into the next chunk.
    spots.retain(|spot| spot.y < area.height() - 1);
    let chunk_of = |spot: &Cell| Cell::new(spot.x / 2, spot.y).divided(Cell::splat(size));
    let is_enough = |reached: &Grid<bool>, returning: &Grid<bool>| {
        let is_entered = |chunk| {
            spots
                .iter()
                .any(|spot| reached[*spot] && chunk_of(spot) == chunk)
        };
        [
            Rect::of_size(chunks.size()).cells().all(is_entered),
            spots.iter().all(|&spot| returning[spot]),
        ]
    };
    let [reached, returning] = game.explore(start, &spots, is_enough);
    let trap = spots.iter().find(|&&spot| !returning[spot]);

    assert_eq!(
        is_enough(&reached, &returning),
        [true; 2],
        "{trap:?} {}",
        context()
    );
}

fn check_random_worlds(cases: std::ops::Range<u64>) {
    for case in cases {
        let mut dice = Dice::new(case);
        let size = dice.pick(&[16, 24, 32]);
        let mut recipes = std::iter::repeat_with(|| dice.side_view_recipe());
        check_world(
            &recipes
                .find(|recipe| World::new(recipe, size).is_ok())
                .unwrap(),
            size,
        );
    }
}

#[test]
fn endless_worlds_keep_the_guarantee_across_chunks() {
    check_random_worlds(0..40);
}

#[test]
#[ignore = "takes minutes"]
fn a_thousand_endless_side_views_have_no_trap() {
    check_random_worlds(40..1040);
}

#[test]
fn rare_worlds_keep_it_too() {
    for line in include_str!("rare_side_view_worlds.jsonl").lines() {
        let (size, recipe) = serde_json::from_str(line).unwrap();
        check_world(&recipe, size);
    }
}

#[test]
fn a_world_refuses_a_wide_body_with_a_low_jump() {
    let with = |climbs_ladders| {
        let jumper = Jumper {
            body_width: Ratio::whole(2),
            jump_speed: Ratio::whole(15),
            climbs_ladders,
            ..Jumper::default()
        };
        let recipe = Recipe {
            side_view: Some(jumper),
            ..Recipe::default()
        };
        World::new(&recipe, 32).err().map(|error| error.to_string())
    };
    assert_mentions(&with(false).unwrap(), &["two cells", "climbs_ladders"]);
    assert_eq!(with(true), None);
}
