//! The textures that Landwright generates.

mod building;
mod canvas;
mod foliage;
mod growth;
mod noise;
mod stone;

use std::sync::{Arc, OnceLock};

use canvas::Canvas;
pub(crate) use noise::noise;
pub use noise::tiling_noise;

use crate::Texture;

macro_rules! patterns {
    ($($name:ident: $key:literal, $draw:path, $metres:literal, $about:literal;)*) => {
        /// A generated texture. All but the foliage repeat without a seam.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Pattern {
            $(#[doc = $about] $name,)*
        }

        impl Pattern {
            /// All of them, with the names that files use.
            pub const ALL: &[(&str, Self)] = &[$(($key, Self::$name)),*];

            /// What files call it.
            pub fn name(self) -> &'static str {
                Self::ALL[self as usize].0
            }

            /// The metres that it is meant to span.
            pub fn size(self) -> f32 {
                match self { $(Self::$name => $metres,)* }
            }

            fn draw(self) -> Canvas {
                match self { $(Self::$name => $draw(),)* }
            }
        }
    };
}

patterns! {
    Grass: "grass", growth::grass, 2.0, "Turf.";
    Meadow: "meadow", growth::meadow, 2.3, "Dry grass with flowers.";
    Litter: "litter", growth::litter, 2.6, "Moss and fallen leaves.";
    Heath: "heath", growth::heath, 3.3, "Cushions of heather.";
    Dirt: "dirt", stone::dirt, 3.0, "Trodden earth with small stones.";
    Mud: "mud", stone::mud, 5.0, "Smooth and wet.";
    Sand: "sand", stone::sand, 3.5, "Wind ripples.";
    Snow: "snow", stone::snow, 7.0, "Drifts.";
    Gravel: "gravel", stone::gravel, 2.0, "Round pebbles.";
    Scree: "scree", stone::scree, 5.0, "Broken stones.";
    Rock: "rock", stone::rock, 9.0, "A weathered face.";
    Strata: "strata", stone::strata, 11.0, "Rock in layers.";
    Cobbles: "cobbles", building::cobbles, 3.0, "Paving.";
    Masonry: "masonry", building::masonry, 4.0, "Courses of cut stone.";
    Plaster: "plaster", building::plaster, 4.0, "Limewash, and any fine, plain surface.";
    Planks: "planks", building::planks, 2.4, "Upright boards.";
    Thatch: "thatch", building::thatch, 3.0, "Straw.";
    Tiles: "tiles", building::tiles, 3.0, "Roof tiles.";
    Bark: "bark", foliage::bark, 1.6, "Furrows.";
    Leaves: "leaves", foliage::leaves, 2.4, "A spray of broad leaves.";
    Needles: "needles", foliage::needles, 2.4, "A conifer's bough.";
    Reeds: "reeds", foliage::reeds, 2.4, "Tall blades.";
}

impl Pattern {
    /// Its texture, which is drawn once, in some tens of milliseconds.
    pub fn texture(self) -> Arc<Texture> {
        static DRAWN: [OnceLock<Arc<Texture>>; Pattern::ALL.len()] = [const { OnceLock::new() }; _];
        DRAWN[self as usize].get_or_init(|| self.draw().finish(self.is_foliage()).into()).clone()
    }

    /// Whether it is cut out, and so suits a prop and not the ground.
    pub fn is_foliage(self) -> bool {
        matches!(self, Self::Leaves | Self::Needles | Self::Reeds)
    }

    /// Whether it has rows or joints, which shuffling would break.
    pub fn is_regular(self) -> bool {
        matches!(self, Self::Cobbles | Self::Masonry | Self::Planks | Self::Tiles)
    }
}
