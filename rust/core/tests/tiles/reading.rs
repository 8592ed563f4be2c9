//! What the cells of an example are read as, with and without marks.

use mapgen_core::grid::Cell;
use mapgen_core::tiles::{Door, Doubt, Example, NodeFacts, Purpose, Reading};

use crate::art::{Sheet, flat_colors, learn, no_pictures, reading_of};
use crate::support::tile;

const PLAIN_ROOM: &str = "
##########
#........#
#........#
#........#
#........#
##########";

const FACED_ROOM: &str = "
##########
#ffffffff#
#........#
#........#
#........#
##########";

fn filled(letter: char, width: usize, height: usize) -> String {
    format!("\n{}", letter.to_string().repeat(width)).repeat(height)
}

#[test]
fn a_face_without_collision_is_wall_and_a_shadow_is_floor() {
    let sheet = Sheet::new(flat_colors, "#");
    assert_eq!(
        reading_of(&sheet.level(&[FACED_ROOM])),
        FACED_ROOM.replace('f', "#")
    );
    assert_eq!(
        reading_of(&sheet.level(&[&FACED_ROOM.replace('f', "s")])),
        PLAIN_ROOM
    );
}

#[test]
fn walls_that_stand_on_painted_ground_enclose_only_their_inside() {
    let fence = "\n\n ##########\n #        #\n #        #\n #        #\n ####  ####";
    let reading = reading_of(&Sheet::new(flat_colors, "#").level(&[&filled('.', 12, 8), fence]));
    let rows: Vec<&str> = reading.lines().skip(1).collect();
    assert_eq!(
        rows[..5],
        [
            "############",
            "############",
            "##........##",
            "##........##",
            "##........##"
        ]
    );
    assert_eq!(rows[7], "############");
}

#[test]
fn empty_air_is_floor() {
    let pit = "\n#        #\n#        #\n#        #\n#        #\n##########\n##########";
    assert_eq!(
        reading_of(&Sheet::new(flat_colors, "#").level(&[pit])),
        pit.replace(' ', ".")
    );
}

#[test]
fn a_sky_behind_platforms_is_floor_and_in_doubt() {
    let platforms = "\n\n\n\n   #####\n   #####\n\n\n            ######\n            ######";
    let sheet = Sheet::new(flat_colors, "#");
    let level = sheet.level(&[&filled('.', 24, 12), platforms]);
    assert_eq!(reading_of(&level).matches('.').count(), 24 * 12 - 22);
    assert_eq!(learn(&level).doubt, Some(Doubt::NotEnclosed));
}

#[test]
fn a_level_with_no_collision_is_read_from_its_layers() {
    let walls = "\n\n ########\n #      #\n #      #\n #      #\n ########";
    let reading = reading_of(&Sheet::new(no_pictures, "").level(&[&filled('.', 10, 7), walls]));
    assert_eq!(
        reading,
        "\n##########\n##########\n##......##\n##......##\n##......##\n##########\n##########"
    );
}

#[test]
fn a_level_with_no_collision_and_one_layer_is_read_from_its_shape() {
    let sheet = Sheet::new(flat_colors, "");
    let level = sheet.level(&[FACED_ROOM]);
    assert_eq!(reading_of(&level), FACED_ROOM.replace('f', "#"));
    assert_eq!(learn(&level).doubt, None);
}

#[test]
fn solid_things_on_the_floor_are_props() {
    let room = "\n##########\n#C.......#\n#....CC..#\n#........#\n#...C....#\n##########";
    assert_eq!(
        reading_of(&Sheet::new(flat_colors, "#C").level(&[room])),
        room.replace('C', "p")
    );
}

#[test]
fn an_odd_tile_in_a_gap_is_the_door_whether_it_collides_or_not() {
    let rooms = "\n###########\n#....#....#\n#....D....#\n#....#....#\n#....#....#\n#....#....#\n###########";
    for solid in ["#", "#D"] {
        let sheet = Sheet::new(flat_colors, solid);
        let level = sheet.level(&[rooms]);
        assert_eq!(reading_of(&level), rooms.replace('D', "d"), "{solid}");
        let door = Reading::of(&level).door().cloned().unwrap();
        assert_eq!(
            (door.front, door.side),
            (
                None,
                Some(Door::Tiles(vec![(Cell::splat(0), (0, tile('D')))]))
            )
        );
    }
}

#[test]
fn a_node_is_the_door_if_it_stands_in_a_doorway_or_is_named_so() {
    let room = PLAIN_ROOM.replacen("##########", "####.#####", 1);
    let sheet = Sheet::new(flat_colors, "#");
    for (cell, purpose, is_door) in [
        ([4, 0], Purpose::Unknown, true),
        ([4, 2], Purpose::Unknown, false),
        ([2, 5], Purpose::Unknown, false),
        ([2, 5], Purpose::Door, true),
    ] {
        let mut level = sheet.level(&[&room]);
        level.nodes.push(NodeFacts {
            cell: cell.into(),
            purpose,
            look_hash: 0,
        });
        let front = Reading::of(&level)
            .door()
            .and_then(|door| door.front.clone());
        assert_eq!(front == Some(Door::Node(0)), is_door, "{cell:?}");
    }
}

#[test]
fn a_node_whose_like_stand_about_the_room_is_no_door() {
    let room = PLAIN_ROOM.replacen("##########", "####.#####", 1);
    let sheet = Sheet::new(flat_colors, "#");
    for (look_hash, is_door) in [(0, false), (1, true)] {
        let mut level = sheet.level(&[&room]);
        level.nodes.push(NodeFacts {
            cell: [4, 0].into(),
            purpose: Purpose::Unknown,
            look_hash,
        });
        level.nodes.push(NodeFacts {
            cell: [4, 2].into(),
            purpose: Purpose::Unknown,
            look_hash: 0,
        });
        assert_eq!(Reading::of(&level).door().is_some(), is_door);
    }
}

#[test]
fn a_mark_on_a_node_means_the_node_and_not_its_floor() {
    let sheet = Sheet::new(flat_colors, "#");
    for (purpose, mark, is_door) in [
        (Purpose::Unknown, "door", true),
        (Purpose::Door, "prop", false),
    ] {
        let mut level = sheet.marked(&[PLAIN_ROOM], &[([4, 1], mark)]);
        level.nodes.push(NodeFacts {
            cell: [4, 1].into(),
            purpose,
            look_hash: 0,
        });
        assert_eq!(Reading::of(&level).door().is_some(), is_door);
        assert_eq!(
            reading_of(&level),
            PLAIN_ROOM.replacen("#....", &format!("#...{}", &mark[..1]), 1)
        );
    }
}

#[test]
fn one_mark_teaches_the_cells_with_the_same_tile() {
    let sheet = Sheet::new(flat_colors, "#");
    assert_eq!(
        reading_of(&sheet.marked(&[FACED_ROOM], &[([3, 1], "floor")])),
        PLAIN_ROOM
    );
    assert_eq!(
        reading_of(&sheet.marked(&[FACED_ROOM], &[([3, 1], "Ignore")])),
        FACED_ROOM.replace('f', "i")
    );
    let shaded = FACED_ROOM.replace('f', "s");
    assert_eq!(
        reading_of(&sheet.marked(&[&shaded], &[([3, 1], "wall")])),
        FACED_ROOM.replace('f', "#")
    );
}

#[test]
fn of_two_marks_on_one_tile_the_nearer_wins() {
    let sheet = Sheet::new(flat_colors, "#");
    let level = sheet.marked(&[FACED_ROOM], &[([1, 1], "floor"), ([8, 1], "prop")]);
    assert_eq!(
        reading_of(&level),
        FACED_ROOM.replace("ffffffff", "....pppp")
    );
}

#[test]
fn a_mark_on_a_pool_takes_in_its_edges() {
    let room = "\n###########\n#.........#\n#..7889...#\n#..4556...#\n#..1223...#\n#.........#\n###########";
    let expected: String = room
        .chars()
        .map(|letter| if letter.is_ascii_digit() { 'w' } else { letter })
        .collect();
    for solid in ["#", "#5", "#123456789"] {
        assert_eq!(
            reading_of(&Sheet::new(flat_colors, solid).marked(&[room], &[([4, 3], "water")])),
            expected
        );
    }
}

#[test]
fn a_mark_on_a_pool_takes_in_the_edges_that_a_puddle_has_too() {
    let room = "\n##############\n#............#\n#.789....79..#\n#.456....13..#\n#.123........#\n#............#\n##############";
    let shores = |letter: char, pixel: Cell| {
        let Some(key) = letter.to_digit(10).map(|digit| digit as i32 - 1) else {
            return flat_colors(letter, pixel);
        };
        let is_dry = [
            [pixel.x < 4, false, pixel.x > 11][key as usize % 3],
            [pixel.y > 11, false, pixel.y < 4][key as usize / 3],
        ];
        if is_dry.contains(&true) {
            flat_colors('.', pixel)
        } else {
            [20, 60, 220, 255]
        }
    };
    let expected = room.replace(|letter: char| letter.is_ascii_digit(), "w");
    assert_eq!(
        reading_of(&Sheet::new(shores, "#").marked(&[room], &[([3, 3], "water")])),
        expected
    );
}

#[test]
fn a_field_of_one_tile_needs_marks() {
    let sheet = Sheet::new(flat_colors, "");
    let halves = "\n....####".repeat(6);
    let level = sheet.level(&[&filled('.', 8, 6)]);
    assert!(Example::learn(&level, &Reading::of(&level)).is_none());
    assert_eq!(
        reading_of(&sheet.marked(&[&halves], &[([0, 0], "floor"), ([7, 0], "wall")])),
        halves
    );
}
