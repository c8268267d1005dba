//! The compact forms in which a nested mesh is kept. Only normals lose anything.

use landwright_field::{Surface, vectorised};

const NORMAL_STEPS: f32 = 32_000.0;

/// A unit vector, to about a 64,000th.
pub type Normal = [i16; 3];

#[inline(always)]
pub fn pack_component(component: f32) -> i16 {
    // Adding 1.5 × 2^23 leaves the nearest whole number in the low bits, in any SIMD lane.
    (component * NORMAL_STEPS + 12_582_912.0).to_bits() as i16
}

#[inline(always)]
pub fn unpack_component(steps: i16) -> f32 {
    f32::from(steps) * NORMAL_STEPS.recip()
}

#[inline(always)]
pub fn unpack_normal([x, y, z]: Normal) -> [f32; 3] {
    [unpack_component(x), unpack_component(y), unpack_component(z)]
}

/// Replaces the contents of `to` with each component of `from`, converted.
#[inline(always)]
pub fn convert<A: Copy, B: Copy + Default>(from: &[[A; 3]], to: &mut Vec<[B; 3]>, change: impl Fn(A) -> B) {
    to.resize(from.len(), [B::default(); 3]);
    vectorised!(to.as_flattened_mut().iter_mut().zip(from.as_flattened()).for_each(|(to, from)| *to = change(*from)));
}

#[inline(always)]
pub fn converted<A: Copy, B: Copy + Default>(from: &[[A; 3]], change: impl Fn(A) -> B) -> Box<[[B; 3]]> {
    let mut to = Vec::with_capacity(from.len());
    convert(from, &mut to, change);
    to.into()
}

/// Materials, weights and tints apart, each kept just once if all vertices agree on it.
#[derive(Debug, PartialEq)]
pub struct Surfaces([Box<[[u8; 4]]>; 3]);

impl Surfaces {
    pub fn new(surfaces: &[Surface]) -> Self {
        #[inline(always)]
        fn part(surfaces: &[Surface], of: impl Fn(&Surface) -> [u8; 4]) -> Box<[[u8; 4]]> {
            let is_uniform = surfaces.iter().all(|surface| of(surface) == of(&surfaces[0]));
            surfaces[..if is_uniform { 1 } else { surfaces.len() }].iter().map(of).collect()
        }
        Self([part(surfaces, |own| own.materials), part(surfaces, |own| own.weights), part(surfaces, |own| own.tint)])
    }

    pub fn get(&self, vertex: usize) -> Surface {
        let [materials, weights, tint] = self.0.each_ref().map(|part| part[vertex.min(part.len() - 1)]);
        Surface { materials, weights, tint }
    }

    pub fn unpack(&self, count: usize, surfaces: &mut Vec<Surface>) {
        let [materials, weights, tints] = &self.0;
        surfaces.clear();
        surfaces.resize(count, Surface { materials: materials[0], weights: weights[0], tint: tints[0] });
        surfaces.iter_mut().zip(materials).for_each(|(surface, own)| surface.materials = *own);
        surfaces.iter_mut().zip(weights).for_each(|(surface, own)| surface.weights = *own);
        surfaces.iter_mut().zip(tints).for_each(|(surface, own)| surface.tint = *own);
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|part| size_of_val(&**part)).sum()
    }
}

/// Indices in halves, of which the high ones are kept only for a mesh that needs them.
#[derive(Debug, PartialEq)]
pub struct Triangles {
    low: Box<[[u16; 3]]>,
    high: Box<[[u16; 3]]>,
}

impl Triangles {
    pub fn new(triangles: &[[u32; 3]], vertices: usize) -> Self {
        let long = if vertices > 1 << 16 { triangles } else { &[] };
        Self { low: converted(triangles, |index| index as u16), high: converted(long, |index| (index >> 16) as u16) }
    }

    pub fn get(&self, triangle: usize) -> [u32; 3] {
        let (low, high) = (self.low[triangle], self.high.get(triangle).unwrap_or(&[0; 3]));
        [0, 1, 2].map(|corner| u32::from(low[corner]) | u32::from(high[corner]) << 16)
    }

    pub fn unpack(&self, triangles: &mut Vec<[u32; 3]>) {
        convert(&self.low, triangles, u32::from);
        let indices = triangles.as_flattened_mut().iter_mut().zip(self.high.as_flattened());
        indices.for_each(|(index, high)| *index |= u32::from(*high) << 16);
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.low) + size_of_val(&*self.high)
    }
}
