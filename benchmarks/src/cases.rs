//! What is timed.

use crate::scene::BATCH;

/// Does the work once, and returns how many triangles or samples it made.
pub type Job = Box<dyn FnMut() -> usize>;

#[derive(Clone, Copy)]
pub enum Case {
    /// Positions, normals and indices for sampled chunks of hills with caves.
    Mesh,
    /// The same chunks as they are streamed: painted, linked to their morph targets, packed, and closed against a coarser level.
    StreamedMesh,
    /// Four octaves of 3D gradient noise on a cube of samples.
    Noise { side: usize, wavelength: f64 },
    /// From the description of hills with caves to an owned mesh for every chunk.
    Region { threads: usize },
}

pub fn all() -> Vec<Case> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut cases = vec![Case::Mesh, Case::StreamedMesh];
    cases.extend([32.0, 64.0, 100.0, 256.0].map(|wavelength| Case::Noise { side: 34, wavelength }));
    cases.push(Case::Noise { side: 32, wavelength: 64.0 });
    cases.extend([1, cores].map(|threads| Case::Region { threads }));
    cases
}

impl Case {
    pub fn name(self) -> String {
        match self {
            Self::Mesh => "mesh, 32³ chunk".into(),
            Self::StreamedMesh => "mesh with materials, morph targets and seams".into(),
            Self::Noise { side, wavelength } => format!("noise, {side}³, wavelength {wavelength}"),
            Self::Region { threads } => format!("region, 512 m, threads: {threads}"),
        }
    }

    /// How many chunks or grids one run of its job does; times are given for one.
    pub fn repeats(self) -> usize {
        if matches!(self, Self::Region { .. }) { 1 } else { BATCH }
    }

    pub fn target(self) -> Option<f64> {
        match self {
            Self::Mesh => Some(4.0),
            Self::StreamedMesh => Some(2.0),
            Self::Noise { side, .. } => (side == 34).then_some(1.0),
            Self::Region { .. } => Some(2.5),
        }
    }
}
