//! Gets a world out of Landwright: as glTF, and as a picture from above.
//!
//! ```
//! use landwright::Example;
//! use landwright_export::{BuildPlan, Map};
//!
//! let world = Example::Flat.draft().open(&[])?;
//! let plan = BuildPlan::new(&world, world.default_area(), None);
//! assert!(plan.triangles() > 100_000.0);
//! // `plan.write(folder, || {})` would now write it.
//!
//! let map = Map::draw(&world, world.default_area(), Some(64));
//! assert_eq!(map.size(), [64, 64]);
//! # Ok::<(), landwright::Error>(())
//! ```

mod build;
mod glb;
mod map;
mod record;
mod view;

pub use build::{BuildPlan, BuildReport, TRIANGLE_BUDGET};
pub use glb::MAX_PROP_CELL;
pub use map::{MAX_MAP_SIDE, Map, MapTiles, stage_png};
pub use view::{View, unfinished};
