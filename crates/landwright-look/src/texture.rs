//! Square textures, and the picture files that users make them from.

use std::fmt;
use std::sync::Arc;

use glam::{UVec4, Vec3, Vec4};
use landwright_formats::Bitmap;

use crate::colour::linear_from_pixel;
use crate::srgb_from_linear;

/// Straight out of the surface, and fairly rough.
const FLAT: [u8; 4] = [128, 128, 255, 220];

/// A colour and a normal map, in rows from the top. The side is a power of two.
#[derive(Clone, PartialEq)]
pub struct Texture {
    /// Texels along each side.
    pub side: usize,
    /// sRGB, and then the height, or the opacity if it [is cut out](Texture::is_cut_out).
    pub colours: Vec<[u8; 4]>,
    /// The normal, with x to the right and y up as in OpenGL, and then the roughness.
    pub normals: Vec<[u8; 4]>,
    /// Whether it is absent where its opacity is under a half.
    pub is_cut_out: bool,
}

/// A PNG or JPEG file that has yet to be decoded.
#[derive(Clone, PartialEq)]
pub struct PictureFile {
    /// What messages call it.
    pub name: String,
    /// Its contents.
    pub bytes: Arc<[u8]>,
}

/// The files of a physically based texture.
#[derive(Clone, Debug, PartialEq)]
pub struct Pictures {
    /// sRGB. Its alpha, if it has any, stands in for a missing `height`.
    pub colour: PictureFile,
    /// Its alpha, if it has any, stands in for a missing `roughness`.
    pub normal: Option<PictureFile>,
    /// Grey; white is rough.
    pub roughness: Option<PictureFile>,
    /// Grey; white is high.
    pub height: Option<PictureFile>,
    /// Whether the normal's green points down, as in DirectX.
    pub is_green_down: bool,
}

/// A file's name, and why it cannot be read.
pub type TextureError = (String, landwright_formats::Error);

impl fmt::Debug for Texture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Texture of {0} × {0}", self.side)
    }
}

impl fmt::Debug for PictureFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(out)
    }
}

impl PictureFile {
    /// The power of two that holds all its pixels along either side.
    pub fn side(&self) -> Result<usize, TextureError> {
        self.named(Bitmap::longer_side(&self.bytes)).map(|side| side.next_power_of_two() as usize)
    }

    /// Its mean colour in linear RGB.
    pub fn mean(&self) -> Result<Vec3, TextureError> {
        Ok(mean(self.named(Bitmap::decode(&self.bytes))?.pixels().iter()))
    }

    fn decode(&self, side: usize) -> Result<Bitmap, TextureError> {
        Ok(self.named(Bitmap::decode(&self.bytes))?.squared(side as u32))
    }

    fn named<T>(&self, result: Result<T, landwright_formats::Error>) -> Result<T, TextureError> {
        result.map_err(|error| (self.name.clone(), error))
    }
}

impl Pictures {
    /// Decodes them, at their own size or at `largest_side`, which is a power of two.
    pub fn texture(&self, largest_side: usize) -> Result<Texture, TextureError> {
        let mut texture = Texture::decode(Some(&self.colour), self.normal.as_ref(), largest_side)?;
        if self.is_green_down {
            texture.normals.iter_mut().for_each(|texel| texel[1] = 0_u8.wrapping_sub(texel[1].max(1)));
        }
        if let Some(file) = &self.roughness {
            set_alpha(&mut texture.normals, &file.decode(texture.side)?);
        }
        if let Some(file) = &self.height {
            set_alpha(&mut texture.colours, &file.decode(texture.side)?);
        } else if texture.colours.iter().all(|texel| texel[3] == u8::MAX) {
            // Hollows are dark in most pictures.
            let middle = i32::from(srgb_from_linear(texture.mean())[1]);
            texture
                .colours
                .iter_mut()
                .for_each(|texel| texel[3] = (128 + 2 * (i32::from(texel[1]) - middle)).clamp(0, 255) as u8);
        }
        Ok(texture)
    }
}

/// Green serves for a grey picture, and is where packed pictures keep roughness.
fn set_alpha(texels: &mut [[u8; 4]], grey: &Bitmap) {
    texels.iter_mut().zip(grey.pixels()).for_each(|(texel, pixel)| texel[3] = pixel[1]);
}

fn mean<'a>(pixels: impl Iterator<Item = &'a [u8; 4]>) -> Vec3 {
    let sum: glam::DVec4 = pixels.map(|pixel| linear_from_pixel(*pixel).as_dvec3().extend(1.0)).sum();
    (sum.truncate() / sum.w.max(1.0)).as_vec3()
}

impl Texture {
    /// White and flat.
    pub fn blank() -> Self {
        Self { side: 1, colours: vec![[u8::MAX; 4]], normals: vec![FLAT], is_cut_out: false }
    }

    /// From a colour and a normal map, each with its alpha as it is. What is missing is blank.
    pub(crate) fn decode(
        colour: Option<&PictureFile>,
        normal: Option<&PictureFile>,
        largest_side: usize,
    ) -> Result<Self, TextureError> {
        let side =
            colour.into_iter().chain(normal).try_fold(1, |side, file| Ok(file.side()?.max(side)))?.min(largest_side);
        let [colour, normal] = [colour, normal].map(|file| file.map(|file| file.decode(side)).transpose());
        let normals = normal?.map(|own| {
            let texel = |&[x, y, z, alpha]: &[u8; 4]| [x, y, z, if own.has_alpha() { alpha } else { FLAT[3] }];
            own.pixels().iter().map(texel).collect()
        });
        let colours = colour?.map_or_else(|| vec![[u8::MAX; 4]; side * side], |own| own.pixels().into());
        Ok(Self { side, colours, normals: normals.unwrap_or_else(|| vec![FLAT; side * side]), is_cut_out: false })
    }

    /// The mean colour of what is not cut out, in linear RGB.
    pub fn mean(&self) -> Vec3 {
        mean(self.colours.iter().filter(|texel| !self.is_cut_out || texel[3] >= 128))
    }

    /// The same with another side, which is a power of two. A smaller one keeps the mean colour, as a mipmap should.
    #[must_use]
    pub fn resized(&self, side: usize) -> Self {
        match side.cmp(&self.side) {
            std::cmp::Ordering::Less if 2 * side == self.side => self.halved(),
            std::cmp::Ordering::Less => self.halved().resized(side),
            std::cmp::Ordering::Equal => self.clone(),
            std::cmp::Ordering::Greater => self.doubled().resized(side),
        }
    }

    fn halved(&self) -> Self {
        let side = self.side / 2;
        let quads = || {
            let firsts = (0..side).flat_map(|row| (0..side).map(move |column| 2 * (row * self.side + column)));
            firsts.map(|first| [first, first + 1, first + self.side, first + self.side + 1])
        };
        let colour = |quad: [usize; 4]| {
            let weight = |alpha: u8| if self.is_cut_out { f32::from(alpha) + 0.01 } else { 1.0 };
            let texels = quad.map(|index| self.colours[index]);
            let sum: Vec4 = texels.iter().map(|texel| linear_from_pixel(*texel).extend(1.0) * weight(texel[3])).sum();
            let [r, g, b] = srgb_from_linear(sum.truncate() / sum.w);
            [r, g, b, blend(texels, [4; 4])[3]]
        };
        let normal = |quad: [usize; 4]| blend(quad.map(|index| self.normals[index]), [4; 4]);
        Self { side, colours: quads().map(colour).collect(), normals: quads().map(normal).collect(), ..*self }
    }

    fn doubled(&self) -> Self {
        let side = 2 * self.side;
        let nearest =
            |index: usize| [index / 2, (index / 2 + if index % 2 == 1 { 1 } else { self.side - 1 }) % self.side];
        let double = |texels: &[[u8; 4]]| {
            let texel = |([top, bottom], [left, right]): ([usize; 2], [usize; 2])| {
                let at = |row: usize, column: usize| texels[row * self.side + column];
                blend([at(top, left), at(top, right), at(bottom, left), at(bottom, right)], [9, 3, 3, 1])
            };
            (0..side).flat_map(|row| (0..side).map(move |column| (nearest(row), nearest(column)))).map(texel).collect()
        };
        Self { side, colours: double(&self.colours), normals: double(&self.normals), ..*self }
    }
}

fn blend(texels: [[u8; 4]; 4], sixteenths: [u32; 4]) -> [u8; 4] {
    let sum: UVec4 =
        texels.iter().zip(sixteenths).map(|(texel, weight)| UVec4::from(texel.map(u32::from)) * weight).sum();
    ((sum + 8) / 16).to_array().map(|value| value as u8)
}
