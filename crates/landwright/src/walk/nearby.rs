//! The props that may reach a place, remembered so that many small queries are cheap.

use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use glam::Vec3;
use landwright_bricks::Pin;
use landwright_field::Rect;
use rustc_hash::FxHashMap;

use crate::{PropSite, World, scatter};

type Sites = Arc<OnceLock<Vec<PropSite>>>;

pub struct NearbyProps {
    /// How far solid scattered props reach, and those on bricks, if there are any.
    reaches: [Option<f64>; 2],
    scattered: Mutex<FxHashMap<[i64; 2], Sites>>,
    on_bricks: Mutex<FxHashMap<Pin, Sites>>,
}

fn slot<K: Eq + Hash>(known: &Mutex<FxHashMap<K, Sites>>, key: K) -> Sites {
    known.lock().expect("nothing panics while it is held").entry(key).or_default().clone()
}

impl NearbyProps {
    pub fn new(world: &World) -> Self {
        let reach = |(model, scale): (usize, Vec3)| {
            Some(&world.models()[model])
                .filter(|model| !model.obstacles.is_empty())
                .map(|model| f64::from(model.reach(scale)))
        };
        let rules = world.scenery.scatters.iter();
        let scattered =
            rules.flat_map(|rule| rule.models.iter().map(|model| (*model, Vec3::splat(rule.scales.max_element()))));
        // A stretched prop stays within its brick.
        let props = world.bricks.iter().flat_map(|bricks| bricks.kit().bricks()).flat_map(|brick| &brick.props);
        let on_bricks = props.map(|prop| (prop.model, prop.scale));
        let reaches = [scattered.filter_map(reach).reduce(f64::max), on_bricks.filter_map(reach).reduce(f64::max)];
        Self { reaches, scattered: Mutex::default(), on_bricks: Mutex::default() }
    }

    /// Visits each solid prop that reaches into an area, and perhaps some others.
    pub fn visit(&self, world: &World, area: Rect, mut visit: impl FnMut(&PropSite)) {
        world.scenery.props.iter().for_each(&mut visit);
        for index in self.reaches[0].into_iter().flat_map(|reach| scatter::tiles(world, area.padded(reach))) {
            slot(&self.scattered, index)
                .get_or_init(|| scatter::sites(world, index).collect())
                .iter()
                .for_each(&mut visit);
        }
        let Some((bricks, reach)) = world.bricks().zip(self.reaches[1]) else { return };
        for pin in bricks.placements(area.padded(reach), |brick| !brick.props.is_empty()) {
            slot(&self.on_bricks, pin).get_or_init(|| world.brick_props(bricks, pin)).iter().for_each(&mut visit);
        }
    }
}
