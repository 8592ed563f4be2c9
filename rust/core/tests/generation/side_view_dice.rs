//! Random jumpers, and recipes for them.

use mapgen_core::recipe::{Algorithm, Jumper};
use mapgen_core::{Ratio, Recipe};

use crate::dice::Dice;

const DRAWINGS: [&str; 6] = [
    "##########\n#........#\n#...==...#\n+........+\n+...a....+\n##########",
    "#####\n#...#\n+.a.+\n#####",
    "###+++###\n#.......#\n#...==..#\n#...==..#\n+..===..+\n+..===a.+\n+..===..+\n#########",
    "############\n+..........+\n+..........+\n+..........+\n+..........+\n+a.........+\n#####~~#####\n############",
    "#########\n+.......+\n+.......+\n+.......+\n+.......+\n+a......+\n##+++++##",
    "#########\n#.......+\n#.......+\n#..a....+\n#..|=====\n+..|....#\n+..|....#\n+..|....#\n#########",
];

impl Dice {
    /// From one that barely jumps to one that leaps over a screen. Not every one is valid.
    pub(crate) fn jumper(&mut self) -> Jumper {
        let tile = f64::from(self.pick(&[16, 16, 16, 32, 64]));
        let cells = |pixels: i32| Ratio::from_f64(f64::from(pixels) / tile).unwrap();
        let share_of_tile = |percent: i32| Ratio::percent(percent.into());
        let any = [
            self.between(30, 287),
            self.between(30, 393),
            self.between(100, 900),
            self.between(300, 4000),
        ];
        Jumper {
            run_speed: cells(self.pick(&[40, 130, 130, 300, any[2]])),
            jump_speed: cells(self.pick(&[0, 230, 300, 300, 400, 400, any[2], any[2]])),
            gravity: cells(self.pick(&[980, 980, any[3]])),
            body_width: share_of_tile(self.pick(&[40, 62, 62, 87, 100, 150, any[0]])),
            body_height: share_of_tile(self.pick(&[50, 87, 87, 100, 180, any[1]])),
            acceleration: cells(self.pick(&[0, 0, 0, 200, 1200, any[3]])),
            max_fall_speed: cells(self.pick(&[0, 0, 60, 400])),
            climbs_ladders: self.between(0, 2) == 0,
            drops_through: self.coin(),
        }
    }

    /// Small, since the naive player is slow. Not every one is valid.
    pub(crate) fn side_view_recipe(&mut self) -> Recipe {
        let mut recipe = if self.between(0, 5) == 0 {
            self.recipe_with_ways_in()
        } else {
            self.recipe()
        };
        if recipe.algorithm == Algorithm::Outdoors {
            recipe.algorithm = Algorithm::Caves;
        }
        for prefab in &mut recipe.prefabs {
            if self.between(0, 4) > 0 {
                prefab.cells = self.pick(&DRAWINGS).into();
                prefab.direction = Default::default();
            }
        }
        Recipe {
            side_view: Some(self.jumper()),
            map_width: self.between(12, 64),
            map_height: self.between(12, 40),
            body_size: self.pick(&[1, 1, 1, recipe.body_size]),
            wall_thickness: self.pick(&[1, 1, 2, recipe.wall_thickness]),
            lock_count: recipe.lock_count.min(3),
            ..recipe
        }
    }
}
