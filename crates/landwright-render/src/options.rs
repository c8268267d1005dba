//! What a program chooses, and what it is told.

use crate::Error;

/// How well to draw. These suit a machine; how the world looks is in its [`Settings`](landwright::Settings).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// The finished picture, or a debug view.
    pub view: DebugView,
    /// Whether each pixel has four samples.
    pub antialiasing: bool,
    /// Whether the sun casts shadows.
    pub shadows: bool,
    /// Whether hollows, woods and caves get less of the sky's light.
    pub occlusion: bool,
    /// Whether a lamp at the eye lights what the sky does not reach.
    pub lamp: bool,
    /// Texels along the side of each shadow map: a power of two from 256 to 8,192.
    pub shadow_size: u32,
    /// Larger textures are shrunk to this side: a power of two from 16 to 8,192.
    pub texture_size: u32,
    /// One update stops uploading once it has sent this much.
    pub upload_bytes: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            view: DebugView::Shaded,
            antialiasing: true,
            shadows: true,
            occlusion: true,
            lamp: true,
            shadow_size: 2048,
            texture_size: 1024,
            upload_bytes: 2 << 20,
        }
    }
}

impl Options {
    /// The samples of each pixel in the scene's pass.
    pub fn samples(&self) -> u32 {
        if self.antialiasing { 4 } else { 1 }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let fits = |side: u32, least| side.is_power_of_two() && (least..=8192).contains(&side);
        if !fits(self.shadow_size, 256) {
            return Err(Error::Options("the shadow size must be a power of two from 256 to 8192"));
        }
        fits(self.texture_size, 16)
            .then_some(())
            .ok_or(Error::Options("the texture size must be a power of two from 16 to 8192"))
    }
}

/// What is shown. All but the first show only the ground, on black.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugView {
    /// The finished picture.
    #[default]
    Shaded,
    /// The ground's colour, unlit.
    Colour,
    /// Levels of detail from red at the finest, through yellow, green, cyan, blue and magenta. They blend as they morph.
    Levels,
    /// A colour for each chunk.
    Chunks,
    /// The triangles' edges.
    Wireframe,
    /// The normal that is lit, with x, y and z from -1 to 1 as red, green and blue.
    Normals,
    /// Green where the agent can stand, and red where it cannot.
    Walkability,
    /// The layers of the detail clipmap in the colours of the levels, those of the macro one darker, and grey for none.
    Clipmaps,
}

impl DebugView {
    /// All of them, with their names.
    pub const ALL: &[(&str, Self)] = &[
        ("shaded", Self::Shaded),
        ("colour", Self::Colour),
        ("levels", Self::Levels),
        ("chunks", Self::Chunks),
        ("wireframe", Self::Wireframe),
        ("normals", Self::Normals),
        ("walkability", Self::Walkability),
        ("clipmaps", Self::Clipmaps),
    ];
}

/// The work of one frame, in all its passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Triangles sent to the GPU.
    pub triangles: u64,
    /// Draw calls. One of them can draw many chunks or tiles.
    pub draw_calls: u32,
    /// What those calls draw, counting each chunk and tile. Metal needs a call for each.
    pub meshes: u32,
    /// Chunks in the camera's view.
    pub chunks: u32,
    /// Props that are loaded, in view or not.
    pub props: u32,
    /// Meshes, props and clipmap texels uploaded since the frame before.
    pub uploaded_bytes: usize,
    /// The memory of the pools of meshes and props.
    pub pool_bytes: u64,
    /// Texels of the clipmaps that were made again since the frame before.
    pub clipmap_texels: u64,
}
