//! Places for the required prefabs that do not depend on the seed. The pipeline's last attempt uses them.
//!
//! They are the last resort of generation. Settings are accepted only if these places exist, so no
//! seed can fail where another succeeded.

use super::{ParsedPrefab, PrefabSite};
use crate::foundation::{Error, Result};
use crate::grid::{Cell, Rect};
use crate::recipe::Orientation;

/// Packs the prefabs in rows, tallest first, with a lane around each so that every entrance is reachable.
pub(super) fn pack(
    prefabs: &[ParsedPrefab],
    inner: Rect,
    lane: i32,
) -> Result<Vec<(usize, Orientation, Cell)>> {
    let space = inner.grown(-lane);
    let mut sites = Vec::new();
    for (index, parsed) in prefabs.iter().enumerate() {
        let ways = parsed
            .shape
            .orientations
            .iter()
            .map(|&way| PrefabSite::at(parsed, way, space.min));
        let flattest =
            ways.min_by_key(|site| (!space.encloses(site.bounds()), site.bounds().height()));
        sites.extend(
            flattest
                .map(|site| (index, site))
                .into_iter()
                .cycle()
                .take(parsed.prefab.min_count as usize),
        );
    }
    sites.sort_by_key(|(_, site)| -site.bounds().height());

    let mut cursor = Cell::default();
    let mut next_row = 0;
    for (packed, (_, site)) in sites.iter_mut().enumerate() {
        let size = site.bounds().size();
        if cursor.x + size.x > space.width() {
            cursor = Cell::new(0, next_row);
        }
        *site = site.moved(cursor);
        if !space.encloses(site.bounds()) {
            let others = if packed == 0 {
                String::new()
            } else {
                format!(" beside {packed} other required rooms")
            };
            let problem = format!(
                "its {} by {} cells, and a corridor around them, do not fit the map{others}. \
                 Enlarge the map, or lower min_count",
                size.x, size.y
            );
            return Err(Error::prefab(&site.parsed.prefab.name, problem));
        }
        next_row = next_row.max(cursor.y + size.y + lane);
        cursor.x += size.x + lane;
    }
    Ok(sites
        .into_iter()
        .map(|(index, site)| (index, site.orientation, site.bounds().min))
        .collect())
}
