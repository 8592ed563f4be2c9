//! The furniture of an example: plain data for the recipe, and a scene for each piece.

mod nodes;
mod scenes;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use mapgen_core::Result;
use mapgen_core::recipe::{FurnishedRoom, SpawnRule};
use mapgen_core::tiles::{ExampleLevel, Furniture, FurnitureProblem, PieceSource, Reading};

use super::scene::ExampleScene;
use crate::resources::PropertyReader;
use nodes::PieceNode;
pub(crate) use scenes::{PieceFit, PieceScene};

/// What a recipe needs of the furniture. It can go to another thread.
#[derive(Clone)]
pub(crate) struct FurniturePlan {
    furniture: std::result::Result<Furniture, FurnitureProblem>,
    /// The name of each piece's rule. No two are equal.
    names: Vec<String>,
}

pub(crate) struct ExampleFurniture {
    pub plan: FurniturePlan,
    scene: Rc<ExampleScene>,
    nodes: Vec<PieceNode>,
    scenes: OnceCell<Rc<BTreeMap<String, PieceScene>>>,
}

impl FurniturePlan {
    /// The example's rooms, and the rules of their pieces.
    pub(crate) fn for_kind(&self, role: &str) -> Result<(Vec<FurnishedRoom>, Vec<SpawnRule>)> {
        let read = PropertyReader::named("room kind", role);
        match &self.furniture {
            Ok(furniture) => {
                let named = furniture.pieces.iter().zip(&self.names);
                let rules = named.map(|(piece, name)| piece.rule(role, name));
                Ok((furniture.rooms.clone(), rules.collect()))
            }
            Err(FurnitureProblem::NoRoom) => {
                let demand = "it needs floor with walls around it. Paint them, and give the walls' \
                              tiles collision or put them on a layer named Walls";
                Err(read.error("example", "a scene with no room", demand))
            }
            Err(FurnitureProblem::TooManyPieces { count, limit }) => {
                let demand = format!("must be at most {limit}");
                Err(read.error("The number of pieces in the example", count, demand))
            }
        }
    }

    pub(crate) fn has_pieces(&self) -> bool {
        !self.names.is_empty()
    }
}

impl ExampleFurniture {
    pub(super) fn read(scene: Rc<ExampleScene>, level: &ExampleLevel, reading: &Reading) -> Self {
        let (nodes, facts): (Vec<_>, Vec<_>) = nodes::find(&scene).into_iter().unzip();
        let furniture = Furniture::read(level, reading, &facts);
        let mut names = Vec::new();
        let mut taken = BTreeSet::new();
        for piece in furniture.iter().flat_map(|furniture| &furniture.pieces) {
            // A name that tells of the tile still finds it in a save, after the example is edited.
            let name = match &piece.source {
                PieceSource::Node(index, _) => nodes[*index].name.clone(),
                PieceSource::Tiles(tiles) => {
                    let (_, (layer, tile)) = tiles[0];
                    let [column, row] = tile.atlas;
                    let layer = &scene.layers[layer].name;
                    format!("{layer}_{}_{column}_{row}", tile.source)
                }
            };
            let mut unique = name.clone();
            let mut number = 1;
            while !taken.insert(unique.clone()) {
                number += 1;
                unique = format!("{name}_{number}");
            }
            names.push(unique);
        }
        Self {
            plan: FurniturePlan { furniture, names },
            scene,
            nodes,
            scenes: OnceCell::new(),
        }
    }

    /// The scene of each piece, by its name. The `_init` of the example's scripts may run in here.
    pub(crate) fn scenes(&self) -> Rc<BTreeMap<String, PieceScene>> {
        if let Some(known) = self.scenes.get() {
            return known.clone();
        }
        let mut by_name = BTreeMap::new();
        if let Ok(furniture) = &self.plan.furniture {
            let mut cutter = scenes::PieceCutter::new(&self.scene, &self.nodes);
            for (piece, name) in furniture.pieces.iter().zip(&self.plan.names) {
                if let Some(scene) = cutter.scene_of(piece, name) {
                    by_name.insert(name.clone(), scene);
                }
            }
        }
        self.scenes.get_or_init(|| by_name.into()).clone()
    }
}
