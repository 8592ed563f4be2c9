//! Places for the required prefabs that do not depend on the seed. The pipeline's last attempt uses
//! them.
//!
//! They are the last resort of generation. Settings are accepted only if these places exist, so no
//! seed can fail where another succeeded.

use crate::foundation::{Error, Result};
use crate::grid::{Cell, Rect};
use crate::recipe::Orientation;
use crate::stages::prefab_site::{ParsedPrefab, PrefabSite};

/// The place of one required copy of a prefab.
#[derive(Clone)]
pub(super) struct PackedPrefab {
    /// An index into the list that was packed.
    pub index: usize,
    pub orientation: Orientation,
    /// The top left corner of its bounds.
    pub corner: Cell,
}

/// Packs the prefabs in rows, tallest first, with a lane around each so that every entrance is
/// reachable.
pub(super) fn pack(prefabs: &[ParsedPrefab], inner: Rect, lane: i32) -> Result<Vec<PackedPrefab>> {
    let space = inner.grown(-lane);
    let mut sites = Vec::new();
    for (index, parsed) in prefabs.iter().enumerate() {
        if let Some(site) = flattest_site(parsed, space) {
            for _ in 0..parsed.prefab.min_count {
                sites.push((index, site));
            }
        }
    }
    sites.sort_by_key(|(_, site)| -site.bounds().height());

    let mut packed = Vec::new();
    let mut cursor = Cell::default();
    let mut next_row = 0;
    for (index, site) in sites {
        let size = site.bounds().size();
        if cursor.x + size.x > space.width() {
            cursor = Cell::new(0, next_row);
        }
        let bounds = site.bounds().moved(cursor);
        if !space.encloses(bounds) {
            return Err(does_not_fit(&site.parsed.prefab.name, size, packed.len()));
        }
        packed.push(PackedPrefab {
            index,
            orientation: site.orientation,
            corner: bounds.min,
        });
        next_row = next_row.max(cursor.y + size.y + lane);
        cursor.x += size.x + lane;
    }
    Ok(packed)
}

/// The prefab in the top left corner of `space`, turned to be as flat as it can be and still fit.
fn flattest_site<'a>(parsed: &'a ParsedPrefab<'a>, space: Rect) -> Option<PrefabSite<'a>> {
    let orientations = parsed.shape.orientations.iter();
    orientations
        .map(|&orientation| PrefabSite::at(parsed, orientation, space.min))
        .min_by_key(|site| (!space.encloses(site.bounds()), site.bounds().height()))
}

fn does_not_fit(name: &str, size: Cell, already_packed: usize) -> Error {
    let others = if already_packed == 0 {
        String::new()
    } else {
        format!(" beside {already_packed} other required rooms")
    };
    let problem = format!(
        "its {} by {} cells, and a corridor around them, do not fit the map{others}. \
         Enlarge the map, or lower min_count",
        size.x, size.y
    );
    Error::prefab(name, problem)
}
