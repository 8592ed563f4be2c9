//! Finds items in a MeshLibrary by their names.

/// What a name says that an item is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Floor,
    Wall,
    /// It goes with walls that are panels.
    Corner,
    Ceiling,
    Door,
    /// A doorway's frame, or an open door.
    OpenDoor,
    LockedDoor,
}

impl Role {
    /// "wall_doorway" is no wall, so the order counts.
    pub fn of(name: &str) -> Option<Self> {
        let words = words_of(name);
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let is_door = has(&["door", "gate"]);
        if has(&["doorway", "doorframe", "arch", "archway"])
            || (is_door && has(&["open", "opened", "frame"]))
        {
            Some(Self::OpenDoor)
        } else if is_door {
            Some(if has(&["lock", "locked"]) {
                Self::LockedDoor
            } else {
                Self::Door
            })
        } else if has(&["ceiling", "roof"]) {
            Some(Self::Ceiling)
        } else if has(&["floor", "ground"]) {
            Some(Self::Floor)
        } else if has(&["corner", "post"]) {
            Some(Self::Corner)
        } else {
            has(&["wall"]).then_some(Self::Wall)
        }
    }

    pub(super) fn is_door(self) -> bool {
        matches!(self, Self::Door | Self::OpenDoor | Self::LockedDoor)
    }

    /// The indices of the plainest name with this role that `suits`, and of those that differ from it
    /// only by a number or a letter.
    pub fn find(self, names: &[String], mut suits: impl FnMut(usize) -> bool) -> Vec<usize> {
        let mut found: Vec<usize> = (0..names.len())
            .filter(|&index| Self::of(&names[index]) == Some(self))
            .collect();
        found.sort_by_cached_key(|&index| (words_of(&names[index]).len(), names[index].len()));
        let plainest = found.iter().copied().find(|&index| suits(index));
        let mut variants = plainest.map_or(Vec::new(), |index| named_like(&names[index], names));
        variants.retain(|&index| suits(index));
        variants
    }
}

/// The indices of the names that have the same words.
pub fn named_like(name: &str, names: &[String]) -> Vec<usize> {
    let wanted = words_of(name);
    (0..names.len())
        .filter(|&index| !wanted.is_empty() && words_of(&names[index]) == wanted)
        .collect()
}

/// In lower case and in the singular. Numbers and single letters are left out.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut was_lower = false;
    for letter in name.chars() {
        if letter.is_uppercase() && was_lower {
            spaced.push(' ');
        }
        was_lower = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_alphabetic());
    words
        .filter(|word| word.chars().count() > 1)
        .map(|word| word.trim_end_matches('s').to_string())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_plainest_name_wins_with_its_numbered_variants() {
        let names = [
            "wall_doorway",
            "WallBroken",
            "Wall_02",
            " WALLS ",
            "wallpaper",
            "wall-corner",
            "SM_Floor_A",
            "Door Locked",
        ]
        .map(String::from);
        assert_eq!(Role::Wall.find(&names, |_| true), [2, 3]);
        assert_eq!(Role::Wall.find(&names, |index| index < 2), [1]);
        assert_eq!(Role::OpenDoor.find(&names, |_| true), [0]);
        assert_eq!(Role::Corner.find(&names, |_| true), [5]);
        assert_eq!(Role::Floor.find(&names, |_| true), [6]);
        assert_eq!(Role::LockedDoor.find(&names, |_| true), [7]);
        assert_eq!(Role::Door.find(&names, |_| true), [0_usize; 0]);
    }
}
