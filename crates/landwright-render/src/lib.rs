//! Draws streamed Landwright terrain with wgpu.
//!
//! A [`Renderer`] takes its meshes and props from a [`Streamer`](landwright::stream::Streamer), and draws them into a
//! texture on your own device. [`Headless`] finds a device and gives pictures, for programs with no window.
//!
//! ```no_run
//! use landwright::{Example, stream::Streamer};
//! use landwright_render::{Camera, Headless, Options};
//!
//! let mut streamer = Streamer::new(Example::Highlands.draft().open(&[])?)?;
//! let (camera, headless) = (Camera::overlooking(streamer.world()), Headless::new()?);
//! let mut renderer = headless.renderer(&streamer, Options::default())?;
//! renderer.settle(&mut streamer, &camera, |_| {})?;
//! let pixels = headless.picture(&mut renderer, &camera, [1280, 720])?;
//! # Ok::<(), landwright_render::Error>(())
//! ```

mod camera;
mod clipmaps;
mod error;
mod frame;
mod gpu;
mod grass;
mod ground;
mod headless;
mod materials;
mod options;
mod props;
mod renderer;
mod shaders;
mod shadows;
mod survey;
mod viewpoint;

pub use camera::Camera;
pub use error::Error;
pub use headless::Headless;
pub use options::{DebugView, Options, Stats};
pub use renderer::Renderer;
pub use wgpu;

/// Compiles the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rendering.md")]
struct Manual;
