//! A ready-made kind and its rules, as data.

use crate::canvas::Canvas;

/// The values of `MapGenSpawnRule.placement`.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Anywhere = 0,
    Center = 4,
    ByWall = 5,
    Focus = 11,
    Corner = 12,
    Rows = 13,
    Beside = 14,
}

// The flags of `MapGenSpawnRule.facings`.
pub(super) const UP: i32 = 1;
pub(super) const DOWN: i32 = 4;
pub(super) const SIDEWAYS: i32 = 2 | 8;

pub(crate) struct Kind {
    pub(crate) role: &'static str,
    /// Lines of the resource, as Godot writes them.
    pub(super) settings: &'static [&'static str],
    pub(super) floor: Vec<Canvas>,
    pub(super) pieces: Vec<Piece>,
}

/// One spawn rule. Its footprint is that of its art.
pub(super) struct Piece {
    pub(super) name: &'static str,
    pub(super) fronts: Vec<Canvas>,
    /// It faces right.
    pub(super) sides: Vec<Canvas>,
    /// Lines of the resource, as Godot writes them.
    pub(super) settings: Vec<String>,
}

impl Piece {
    /// A piece that can be walked through.
    pub(super) fn loose(name: &'static str, place: Place, count: i32, fronts: &[Canvas]) -> Self {
        let piece = Self {
            name,
            fronts: fronts.to_vec(),
            sides: Vec::new(),
            settings: Vec::new(),
        };
        piece.with("placement", place as i32).with("count", count)
    }

    pub(super) fn solid(name: &'static str, place: Place, count: i32, fronts: &[Canvas]) -> Self {
        Self::loose(name, place, count, fronts).with("blocks_movement", true)
    }

    /// Small things that lie about, and leave their cells to others.
    pub(super) fn litter(name: &'static str, density: f32, fronts: &[Canvas]) -> Self {
        Self::loose(name, Place::Anywhere, 1, fronts)
            .with("density", density)
            .with("spacing", 2)
            .with("occupies_cell", false)
    }

    pub(super) fn with(mut self, property: &str, value: impl std::fmt::Display) -> Self {
        self.settings.push(format!("{property} = {value}"));
        self
    }

    pub(super) fn facing(self, flags: i32) -> Self {
        self.with("facings", flags)
    }

    pub(super) fn beside(self, rule: &str) -> Self {
        self.with("beside_rule", format!("\"{rule}\""))
    }

    pub(super) fn in_pairs(self) -> Self {
        self.with("mirrored", true)
    }

    pub(super) fn with_side(mut self, side: Canvas) -> Self {
        self.sides.push(side);
        self
    }
}
