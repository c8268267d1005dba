//! What ground and props look like from near by: textures and meshes, generated or from users' files.
//!
//! It is all plain data, for any renderer or exporter.

mod colour;
mod figure;
mod pattern;
mod texture;

pub use colour::{linear_from_srgb, srgb_from_linear};
pub use figure::{Figure, Group, Part, Shape, Trim};
pub use landwright_formats::Corner;
pub use pattern::{Pattern, tiling_noise};
pub use texture::{PictureFile, Pictures, Texture, TextureError};
