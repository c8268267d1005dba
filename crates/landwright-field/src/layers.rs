//! The layers that come with Landwright.

mod caves;
mod heightmap;
mod paints;
mod relief;
mod solid;

pub use caves::{CaveStyle, Caves};
pub use heightmap::{Heightmap, smooth_steps};
pub use paints::{ColourImage, PaintRule, Splat};
pub use relief::{Flat, NoiseHeights, Overhangs};
pub use solid::{Shape, Solid};
