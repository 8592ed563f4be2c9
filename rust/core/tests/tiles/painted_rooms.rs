use mapgen_core::grid::{Cell, Rect};
use mapgen_core::recipe::{Prefab, Symbol};

use crate::support::{letter, painting};

/// The room's symbols, and its top tiles. `#` and `=` collide.
fn read(drawing: &str, entrances: &[[i32; 2]]) -> Result<[String; 2], Option<usize>> {
    let painting = painting(&[drawing], "#=");
    let plan = painting.enclosed_room(
        &entrances
            .iter()
            .copied()
            .map(Cell::from)
            .collect::<Vec<_>>(),
    )?;
    let Rect { min, end } = plan.bounds().unwrap();
    let draw = |show: &dyn Fn(Cell) -> char| {
        (min.y..end.y)
            .flat_map(|y| {
                ['\n']
                    .into_iter()
                    .chain((min.x..end.x).map(move |x| show(Cell::new(x, y))))
            })
            .collect::<String>()
    };
    let symbols = draw(&|cell| match plan.symbol(cell) {
        Symbol::Floor => '.',
        Symbol::Wall => '#',
        Symbol::Entrance => '+',
        Symbol::Outside => ' ',
    });
    assert!(
        Prefab {
            cells: symbols.clone(),
            ..Prefab::default()
        }
        .has_valid_cells(),
        "{symbols}"
    );
    Ok([
        symbols,
        draw(&|cell| {
            plan.tiles(cell)
                .first()
                .map_or(' ', |&(_, tile)| letter(tile))
        }),
    ])
}

#[test]
fn an_entrance_goes_through_the_cap_and_the_wall_wherever_its_marker_is() {
    let room = "\nccccccc\n=======\n#######\n#.....#\n#.....#\n#######";
    for y in 0..3 {
        let [symbols, tiles] = read(room, &[[3, y]]).unwrap();
        assert_eq!(
            symbols,
            "\n###+###\n###+###\n###+###\n#.....#\n#.....#\n#######"
        );
        assert_eq!(tiles, room);
    }
}

#[test]
fn a_painted_gap_is_one_entrance_and_closes_with_the_walls_own_tiles() {
    let room = "\nccc..ccc\n===..===\n#......#\n#......#\n#......#\n########";
    let [symbols, tiles] = read(room, &[[3, 1]]).unwrap();
    assert_eq!(
        symbols,
        "\n###++###\n###++###\n#......#\n#......#\n#......#\n########"
    );
    assert_eq!(
        tiles,
        "\ncccccccc\n========\n#......#\n#......#\n#......#\n########"
    );
}

#[test]
fn a_backdrop_is_no_part_of_the_room() {
    let mut rows = vec!["~".repeat(27); 24];
    for (y, line) in ["#######", "#.....#", "#.....#", "#######"]
        .into_iter()
        .enumerate()
    {
        rows[10 + y].replace_range(10..17, line);
    }
    let [symbols, _] = read(&format!("\n{}", rows.join("\n")), &[[10, 11]]).unwrap();
    assert_eq!(symbols, "\n#######\n+.....#\n#.....#\n#######");
}

#[test]
fn a_marker_that_leads_nowhere_is_named() {
    assert_eq!(
        read("\nccccc\n#####\n#...#\n#...#\n#####", &[[2, 1], [0, 4]]),
        Err(Some(1))
    );
    assert_eq!(read("\n.....\n.....", &[[2, 0]]), Err(None));
}
