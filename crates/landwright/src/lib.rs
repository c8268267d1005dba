//! Seamless 3D terrain for games.
//!
//! Open a [`World`] from a folder or a heightmap file, ask it where the ground is, and take
//! meshes and colliders from it. Space is right-handed and in metres: X east, Y up, Z south.
//!
//! ```
//! use landwright::{DVec3, Example, Rect, Region};
//! use rayon::prelude::*;
//!
//! // Or `World::open("my-world")`, or `World::open("N44W072.hgt")`.
//! let world = Example::Endless.draft().open(&[])?;
//!
//! let ground = world.ground(10.0, 20.0).expect("an endless world has ground everywhere");
//! println!("{} at {} m", world.material_name(&ground.surface), ground.position.y);
//!
//! let eye = ground.position + DVec3::Y * 2.0;
//! let hit = world.raycast(eye, DVec3::new(1.0, -1.0, 0.0), 100.0);
//! assert!(hit.is_some());
//!
//! let region = Region::new(&world, Rect::from_corners([0.0, 0.0, 128.0, 128.0]), 0);
//! let triangles: usize = world.meshes(region).map(|chunk| chunk.mesh.triangles.len()).sum();
//! assert!(triangles >= 2 * 128 * 128);
//! # Ok::<(), landwright::Error>(())
//! ```
//!
//! A game that moves through the world keeps it loaded with a [`stream::Streamer`].
//! It adds layers of its own through the traits in [`field`] and [`World::field_mut`].

mod appearance;
mod batch;
mod board;
mod cells;
mod check;
mod chunks;
mod collider;
mod cost;
mod draft;
mod editor;
mod error;
mod estimate;
mod files;
mod finish;
mod generated;
mod guard;
mod heights;
mod import;
mod load;
mod map_file;
mod model;
mod new_brick;
pub mod output;
mod pierce;
mod query;
mod region;
mod saving;
mod scatter;
mod scenery;
pub mod sculpt;
mod settings;
pub mod stream;
mod top_view;
mod walk;
pub mod words;
mod world;

pub use appearance::{Material, Materials};
pub use check::{Finding, FindingKind};
pub use chunks::ChunkMesh;
pub use collider::Collider;
pub use cost::{Advice, Cost, CostModel, MAX_CLIPMAP_LAYERS, MAX_DETAIL_TEXTURE, Refusal};
pub use draft::{Draft, Example};
pub use editor::Editor;
pub use error::Error;
pub use files::{FileSource, Folder, MemoryFiles, read_file};
pub use finish::{Finish, TextureSource};
pub use generated::{CaveStyle, strategy_json};
pub use glam::{DVec2, DVec3, I64Vec2, IVec2, Vec2, Vec3};
pub use guard::LayerError;
pub use import::{Import, SplatImage};
pub use landwright_bricks as bricks;
pub use landwright_field::{self as field, Aabb, MAX_COORDINATE, MAX_HEIGHT, Rect, Surface};
pub use landwright_look::{self as look, linear_from_srgb, srgb_from_linear};
pub use landwright_mapgen as mapgen;
pub use landwright_mesh::{self as mesh, Placement};
pub use load::Override;
pub use model::{Model, Obstacle};
pub use new_brick::{BrickSource, NewBrick};
pub use pierce::pierce;
pub use query::Hit;
pub use region::{MAX_LEVEL, Region};
pub use scenery::{MAX_PROP_REACH, Marker, Place, Prop, PropSite, RouteRule};
pub use settings::{Agent, Clipmap, Clipmaps, Detail, Lod, Ranges, Setting, Settings, Sky};
pub use top_view::Tops;
pub use walk::{MAX_SURVEY_TILES, NoRoute, Regions, Route, Walker};
pub use world::World;

/// Runs the manual's examples as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
#[doc = include_str!("../../../docs/streaming.md")]
#[doc = include_str!("../../../docs/settings.md")]
#[doc = include_str!("../../../docs/sculpting.md")]
#[doc = include_str!("../../../docs/materials.md")]
#[doc = include_str!("../../../docs/cells.md")]
#[doc = include_str!("../../../docs/caves.md")]
#[doc = include_str!("../../../docs/strategy.md")]
struct Manual;
