//! What a material looks like from near by.

use std::sync::Arc;

use landwright_look::{Pattern, Pictures, Texture};
use rayon::prelude::*;

use crate::{Error, World};

/// What a material looks like from near by. Its texture is tinted so that its mean is the material's colour.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// Where its texture comes from.
    pub source: TextureSource,
    /// The metres that the texture spans.
    pub size: f32,
    /// Whether the texture is shifted from place to place, which hides that it repeats but would break rows of bricks.
    pub is_shuffled: bool,
    /// How tall blades of grass grow on it, in metres; 0 for none.
    pub grass: f32,
    /// How much it is broken into crags that show from afar, from 0 to 1.
    pub crags: f32,
}

/// Where a texture comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum TextureSource {
    /// It is generated.
    Pattern(Pattern),
    /// From the user's files.
    Pictures(Arc<Pictures>),
}

impl Finish {
    /// A generated texture, with what suits it.
    pub fn of(pattern: Pattern) -> Self {
        let grass = match pattern {
            Pattern::Grass => 0.34,
            Pattern::Meadow => 0.5,
            Pattern::Litter | Pattern::Heath => 0.2,
            _ => 0.0,
        };
        let crags = match pattern {
            Pattern::Rock | Pattern::Strata => 1.0,
            Pattern::Scree | Pattern::Gravel => 0.35,
            Pattern::Snow => 0.15,
            _ => 0.0,
        };
        let source = TextureSource::Pattern(pattern);
        Self { source, size: pattern.size(), is_shuffled: !pattern.is_regular(), grass, crags }
    }

    /// Generates or decodes its texture. A user's is shrunk to `largest_side`, which is a power of two.
    pub fn texture(&self, largest_side: usize) -> Result<Arc<Texture>, Error> {
        match &self.source {
            TextureSource::Pattern(pattern) => Ok(pattern.texture()),
            TextureSource::Pictures(pictures) => pictures.texture(largest_side).map(Arc::new).map_err(Error::texture),
        }
    }
}

impl Default for Finish {
    /// A fine, plain surface.
    fn default() -> Self {
        Self::of(Pattern::Plaster)
    }
}

impl World {
    /// Decodes the user's textures, which opening does not. A material's is an error if it cannot be read. A model
    /// serves maps and exports without its textures, so what is wrong with those comes back as notes.
    pub fn verify_textures(&self) -> Result<Vec<String>, Error> {
        let own = self.materials.finishes().par_iter().filter(|own| matches!(own.source, TextureSource::Pictures(_)));
        own.map(|finish| finish.texture(1).map(drop)).collect::<Vec<_>>().into_iter().collect::<Result<(), _>>()?;
        let errors =
            self.models().par_iter().filter(|model| model.file.is_some()).filter_map(|model| model.figure(1).err());
        Ok(errors.map(|error| format!("{error}, so it cannot be rendered")).collect())
    }
}
