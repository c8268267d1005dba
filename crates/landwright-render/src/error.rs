//! Why there is no picture.

/// Why a renderer cannot be made or cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The machine has nothing to draw with.
    #[error("no graphics adapter was found. {}", WHAT_TO_INSTALL)]
    NoAdapter,
    /// The adapter lacks something, or failed.
    #[error("the graphics adapter {0}")]
    Adapter(String),
    /// A value of [`Options`](crate::Options) is not allowed.
    #[error("{0}")]
    Options(&'static str),
    /// One of the world's textures or models cannot be read.
    #[error(transparent)]
    World(#[from] landwright::Error),
}

const WHAT_TO_INSTALL: &str = if cfg!(target_os = "linux") {
    "Install your graphics card's Vulkan driver, or Mesa's, which also draws without a card:
    Debian, Ubuntu   sudo apt install mesa-vulkan-drivers libvulkan1
    Fedora           sudo dnf install mesa-vulkan-drivers vulkan-loader
    Arch             sudo pacman -S vulkan-swrast vulkan-icd-loader"
} else {
    "Install the latest driver for your graphics card; it must have Vulkan, Metal or Direct3D 12."
};
