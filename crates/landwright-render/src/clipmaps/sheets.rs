//! Images of the topmost ground, which other threads sample from the world.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};

use glam::{DVec2, DVec3, Vec3};
use landwright::field::{Change, Grid, Samples};
use landwright::{Hit, Rect, Surface, Walker, World};
use wgpu::TextureFormat;

use super::window::{Texels, Window};
use crate::frame::WindowRow;
use crate::gpu::{Gpu, Image};
use crate::materials::packed_colour;

/// Texels along the side of one job.
const PATCH: i64 = 32;
/// The height of a texel that has no ground.
const NOWHERE: f32 = -1e30;

/// What jobs sample.
pub struct Source {
    pub world: World,
    /// If there is one, the colour's last channel tells where it cannot stand.
    pub walker: Option<Walker>,
}

struct Sheet {
    window: Window,
    /// What can be read now. The rest of the window is on its way.
    valid: Texels,
    /// Jobs that have not come back. It stays where it is until they have, so none overwrites a later one.
    awaited: usize,
    edited: Vec<Rect>,
}

struct Patch {
    layer: usize,
    texels: Texels,
    words: Vec<u32>,
}

pub struct Sheets {
    pub image: Image,
    layers: Vec<Sheet>,
    /// Each texel has a colour and a height, and with 4 its materials and their weights.
    words: usize,
    /// Jobs hold it weakly, and so stop when this is dropped.
    sender: Arc<Sender<Patch>>,
    receiver: std::sync::Mutex<Receiver<Patch>>,
}

impl Sheets {
    pub fn new(gpu: &Gpu, windows: Vec<Window>, has_materials: bool) -> Self {
        let (format, words) = if has_materials { (TextureFormat::Rgba32Uint, 4) } else { (TextureFormat::Rg32Uint, 2) };
        let (side, (sender, receiver)) = (windows.first().map_or(0, |window| window.size as u32), channel());
        let sheet = |window| Sheet { window, valid: Texels::default(), awaited: 0, edited: Vec::new() };
        Self {
            image: Image::stack(gpu, "sheets", format, side, windows.len() as u32),
            layers: windows.into_iter().map(sheet).collect(),
            words,
            sender: sender.into(),
            receiver: receiver.into(),
        }
    }

    pub fn windows(&self) -> impl Iterator<Item = &Window> {
        self.layers.iter().map(|sheet| &sheet.window)
    }

    pub fn rows(&self, eye: DVec2) -> impl Iterator<Item = WindowRow> {
        self.layers.iter().map(move |sheet| sheet.window.row(eye, &sheet.valid))
    }

    /// `spread` is how far beyond the ground that it changed an edit can show.
    pub fn spoil(&mut self, change: &Change, paint_spacing: f64, spread: f64) {
        for Sheet { window, edited, .. } in &mut self.layers {
            let widest = window.spacing.max(paint_spacing);
            edited.push(change.dirtied(window.spacing).union(change.dirtied(widest)).rect.padded(widest + spread));
        }
    }

    /// Starts the jobs that the eye's move and any edits call for. The coarsest layer comes first.
    pub fn follow(&mut self, eye: DVec2, source: &Arc<Source>) {
        for (layer, sheet) in self.layers.iter_mut().enumerate().rev().filter(|(_, sheet)| sheet.awaited == 0) {
            let mut wanted = sheet.window.follow(eye);
            wanted.extend(sheet.edited.drain(..).map(|area| sheet.window.over(area)));
            sheet.valid = sheet.valid.within(&sheet.window.held);
            for texels in wanted.into_iter().flat_map(|own| own.cut(sheet.window.size)).flat_map(|own| own.cut(PATCH)) {
                let (source, sender, spacing, words) =
                    (source.clone(), Arc::downgrade(&self.sender), sheet.window.spacing, self.words);
                sheet.awaited += 1;
                rayon::spawn_fifo(move || {
                    if let Some(sender) = Weak::upgrade(&sender).map(|own| Sender::clone(&own)) {
                        // Nobody may be waiting any more.
                        _ = sender.send(Patch { layer, texels, words: source.sample(texels, spacing, words) });
                    }
                });
            }
        }
    }

    /// Uploads one finished job, and returns its texels and bytes. `None` if there is none, or with `waits` none to come.
    pub fn receive(&mut self, gpu: &Gpu, waits: bool) -> Option<(Texels, usize)> {
        self.layers.iter().find(|sheet| sheet.awaited > 0)?;
        let receiver = self.receiver.get_mut().ok()?;
        let mut patch = receiver.try_recv().ok();
        while waits && patch.is_none() {
            // A thread of the pool must help, or it could wait for itself.
            let has_helped = rayon::yield_now() == Some(rayon::Yield::Executed);
            patch = if has_helped { receiver.try_recv().ok() } else { Some(receiver.recv().ok()?) };
        }
        let Patch { layer, texels, words } = patch?;
        let sheet = &mut self.layers[layer];
        let first = sheet.window.address(texels.first).as_uvec2().extend(layer as u32);
        self.image.write(gpu, first.into(), 0, texels.size().as_uvec2().into(), bytemuck::cast_slice(&words));
        sheet.awaited -= 1;
        if sheet.awaited == 0 {
            sheet.valid = sheet.window.held;
        }
        Some((texels, size_of_val(&words[..])))
    }
}

impl Source {
    fn sample(&self, texels: Texels, spacing: f64, words: usize) -> Vec<u32> {
        // With a ring for the slopes.
        let grid = Grid { spacing, min: (texels.first - 1).into(), size: (texels.size() + 2).as_usizevec2().into() };
        let inner = Grid { spacing, min: texels.first.into(), size: texels.size().as_usizevec2().into() };
        let nothing = [0, NOWHERE.to_bits(), 0, u32::from(u8::MAX)];
        let sample = |world: &World| {
            let (tops, surfaces) = world.top_view(grid, &mut Samples::default());
            let texel = |index: usize| {
                let Some(surface @ Surface { materials, weights, .. }) = surfaces[index] else { return nothing };
                let (mut colour, height) = (packed_colour(world.materials(), &surface), tops.heights[index]);
                if let Some(walker) = &self.walker {
                    let position =
                        DVec3::new(grid.x(index % grid.size[0]), height.into(), grid.z(index / grid.size[0]));
                    colour[3] = if walker.can_stand(&Hit { position, normal: Vec3::Y, surface }) { 0 } else { u8::MAX };
                }
                [colour, height.to_le_bytes(), materials, weights].map(u32::from_le_bytes)
            };
            grid.rows_of(&inner).flatten().flat_map(|index| texel(index).into_iter().take(words)).collect()
        };
        // The streamer reports a faulty layer.
        self.world.guarded(sample).unwrap_or_else(|_| nothing[..words].repeat(inner.count()))
    }
}
