//! Pictures without a window.

use std::sync::{Arc, OnceLock};

use landwright::stream::Streamer;
use wgpu::{TextureFormat, TextureUsages};

use crate::gpu::{Gpu, Target};
use crate::{Camera, Error, Options, Renderer, Stats};

const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

/// The machine's best graphics adapter, which may be one that draws on the CPU.
///
/// wgpu's `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` choose another.
pub struct Headless {
    gpu: Gpu,
    adapter: wgpu::AdapterInfo,
    /// The first thing that went wrong on the device, such as running out of memory.
    fault: Arc<OnceLock<String>>,
}

impl Headless {
    /// The most pixels along a picture's side.
    pub const MAX_SIDE: u32 = 8192;

    /// Finds the adapter, or says what to install.
    pub fn new() -> Result<Self, Error> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
        let rank = |adapter: &wgpu::Adapter| {
            use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, Other, VirtualGpu};
            [DiscreteGpu, IntegratedGpu, VirtualGpu, Other, Cpu]
                .iter()
                .position(|own| *own == adapter.get_info().device_type)
        };
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
        let adapter = adapters
            .iter()
            .filter(|own| own.get_info().name.to_lowercase().contains(&wanted))
            .min_by_key(|own| rank(own));
        let adapter = adapter.ok_or_else(|| match names.is_empty() {
            true => Error::NoAdapter,
            false => Error::Adapter(format!("that WGPU_ADAPTER_NAME names is not among these: {}", names.join("; "))),
        })?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))
            .map_err(|error| Error::Adapter(format!("`{}` cannot be used: {error}", adapter.get_info().name)))?;
        let fault = Arc::new(OnceLock::new());
        let record = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = record.set(error.to_string())));
        Ok(Self { gpu: Gpu { device, queue }, adapter: adapter.get_info(), fault })
    }

    /// The adapter's name and driver.
    pub fn adapter(&self) -> &wgpu::AdapterInfo {
        &self.adapter
    }

    /// Its device.
    pub fn device(&self) -> &wgpu::Device {
        &self.gpu.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.gpu.queue
    }

    /// A renderer on this adapter.
    pub fn renderer(&self, streamer: &Streamer, options: Options) -> Result<Renderer, Error> {
        Renderer::new(self.device(), self.queue(), FORMAT, streamer, options)
    }

    /// Draws one frame, and returns its sRGB pixels in rows from the top.
    pub fn picture(
        &self,
        renderer: &mut Renderer,
        camera: &Camera,
        size: [u32; 2],
    ) -> Result<(Vec<[u8; 3]>, Stats), Error> {
        let target = self.target(size)?;
        let stats = renderer.draw(camera, &target);
        Ok((self.read(&target)?, stats))
    }

    /// A texture for its renderers to draw into.
    pub fn target(&self, size: [u32; 2]) -> Result<wgpu::TextureView, Error> {
        if !size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(Error::Options("a picture's sides must be from 1 to 8192 pixels"));
        }
        Ok(Target::new(&self.gpu, "picture", FORMAT, size, 1, TextureUsages::COPY_SRC).view)
    }

    /// Waits for all that has been submitted.
    pub fn wait(&self) -> Result<(), Error> {
        let lost = self.device().poll(wgpu::PollType::wait_indefinitely()).err().map(|error| error.to_string());
        self.fault.get().cloned().or(lost).map_or(Ok(()), |cause| Err(Error::Adapter(format!("failed: {cause}"))))
    }

    /// The pixels of a [`Headless::target`].
    pub fn read(&self, target: &wgpu::TextureView) -> Result<Vec<[u8; 3]>, Error> {
        let texture = target.texture();
        let row = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer =
            self.gpu.buffer("picture", u64::from(row) * u64::from(texture.height()), wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row), ..Default::default() };
        let mut encoder = self.device().create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue().submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.wait()?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| Error::Adapter(format!("failed: {error}")))?;
        let rows = bytes.chunks(row as usize).flat_map(|row| &row.as_chunks().0[..texture.width() as usize]);
        Ok(rows.map(|&[r, g, b, _]| [r, g, b]).collect())
    }
}
