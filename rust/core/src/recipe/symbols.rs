//! Turns a prefab's text into a grid of symbols, and back.

use unicode_normalization::UnicodeNormalization;

use super::{Feature, MAX_PREFAB_SIDE, Marker};
use crate::grid::{BitGrid, Cell, Grid, Rect};

/// What one character of a prefab stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Outside,
    Wall,
    Floor,
    Entrance,
}

/// A prefab's cells as drawn, with cell (0, 0) at the first line's first column.
pub struct SymbolGrid(pub Grid<Symbol>);

/// All that a prefab's text holds.
pub(super) struct PrefabText {
    pub symbols: SymbolGrid,
    /// The cells that have a letter, each named by its letter.
    pub markers: Vec<Marker>,
    /// The cells that have a feature's symbol, each named by its feature.
    pub feature_cells: Vec<Marker>,
}

impl Symbol {
    fn character(self) -> char {
        match self {
            Self::Outside => ' ',
            Self::Wall => '#',
            Self::Floor => '.',
            Self::Entrance => '+',
        }
    }
}

impl SymbolGrid {
    pub fn to_text(&self) -> String {
        let lines: Vec<String> = self
            .0
            .rows()
            .map(|row| row.iter().map(|symbol| symbol.character()).collect())
            .collect();
        lines.join("\n")
    }

    pub(super) fn cells_of(&self, wanted: &[Symbol]) -> BitGrid {
        BitGrid::from_cells(self.0.size(), |cell| wanted.contains(&self.0[cell]))
    }

    pub(super) fn at(&self, cell: Cell) -> Symbol {
        self.0.get(cell).unwrap_or(Symbol::Outside)
    }
}

impl PrefabText {
    pub(super) fn parse(text: &str, features: &[Feature]) -> Result<Self, Flaw> {
        let mut drawn = Vec::new();
        let mut markers = Vec::new();
        let mut feature_cells = Vec::new();
        for (y, line) in normalized(text).split(['\n', '\r']).enumerate() {
            for (x, character) in line.trim_end().chars().enumerate() {
                let cell = Cell::new(x as i32, y as i32);
                let symbol = match character {
                    ' ' | '\u{a0}' => continue,
                    '#' => Symbol::Wall,
                    '+' => Symbol::Entrance,
                    '.' => Symbol::Floor,
                    letter if letter.is_alphabetic() => {
                        let name = letter.into();
                        markers.push(Marker { name, cell });
                        Symbol::Floor
                    }
                    '\t' => return Err(Flaw::at(cell, "a tab has no clear width. Use spaces")),
                    other => {
                        let name = feature_drawn_as(other, cell, features)?.name.clone();
                        feature_cells.push(Marker { name, cell });
                        Symbol::Floor
                    }
                };
                if cell.x.max(cell.y) >= MAX_PREFAB_SIDE {
                    let problem = format!("a prefab can be at most {MAX_PREFAB_SIDE} cells a side");
                    return Err(Flaw::at(cell, problem));
                }
                drawn.push((cell, symbol));
            }
        }
        let Some(bounds) = Rect::around(drawn.iter().map(|(cell, _)| *cell)) else {
            let problem = "it is empty. Write its cells, or give it a scene";
            return Err(Flaw::whole(problem));
        };
        let mut symbols = Grid::new(bounds.end, Symbol::Outside);
        for (cell, symbol) in drawn {
            symbols[cell] = symbol;
        }
        Ok(Self {
            symbols: SymbolGrid(symbols),
            markers,
            feature_cells,
        })
    }
}

/// The text with no byte order mark, one character for each line break, and accents joined to their
/// letters.
fn normalized(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    // Joining accents takes longer than all the rest of reading a large room.
    if text.is_ascii() {
        text
    } else {
        text.nfc().collect()
    }
}

/// The feature that has this character as its symbol. `cell` is for the error.
fn feature_drawn_as(character: char, cell: Cell, features: &[Feature]) -> Result<&Feature, Flaw> {
    let feature = features
        .iter()
        .find(|feature| feature.character() == Some(character));
    feature.ok_or_else(|| {
        let problem = format!(
            "{character:?} has no meaning: # is wall, . is floor, + is an entrance, a letter is a \
             marker, and a feature in map_features may have a symbol"
        );
        Flaw::at(cell, problem)
    })
}

/// What is wrong with a prefab's text.
pub(super) struct Flaw {
    /// `None` if no single cell is at fault.
    pub cell: Option<Cell>,
    pub problem: String,
}

impl Flaw {
    pub(super) fn at(cell: Cell, problem: impl Into<String>) -> Self {
        Self {
            cell: Some(cell),
            problem: problem.into(),
        }
    }

    pub(super) fn whole(problem: impl Into<String>) -> Self {
        Self {
            cell: None,
            problem: problem.into(),
        }
    }
}
