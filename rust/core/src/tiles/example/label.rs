//! The labels that a reading gives to an example's cells, and that users mark cells with.

/// What a cell of an example is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    Floor,
    Wall,
    Door,
    /// Something that stands on the floor or hangs on a wall, and belongs to that one place.
    Prop,
    Ignore,
    Feature(String),
}

impl Label {
    pub(super) const PLAIN: [Self; 5] = [
        Self::Floor,
        Self::Wall,
        Self::Door,
        Self::Prop,
        Self::Ignore,
    ];

    /// Any name but the five plain ones is that of a feature.
    pub fn named(name: &str) -> Self {
        let plain = Self::PLAIN
            .into_iter()
            .find(|label| label.name().eq_ignore_ascii_case(name));
        plain.unwrap_or_else(|| Self::Feature(name.into()))
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Floor => "floor",
            Self::Wall => "wall",
            Self::Door => "door",
            Self::Prop => "prop",
            Self::Ignore => "ignore",
            Self::Feature(name) => name,
        }
    }
}
