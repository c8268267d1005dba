//! What can go wrong while a world streams.

use landwright_field::Rect;

use crate::LayerError;

/// Problems beyond this many are not kept for a consumer that does not poll.
pub const MOST_PROBLEMS: usize = 16;

/// Something for the game to log. Streaming goes on as well as it can.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Problem {
    /// No update so far has had a viewer.
    #[error("there is no viewer, so nothing is streamed; give `update` a `Viewer` for each camera and player")]
    NoViewer,
    /// The viewer at this place in the list is ignored until it is valid again.
    #[error("viewer {0} stays where it was, since its position is not finite or a distance is not 0 or more")]
    InvalidViewer(usize),
    /// Some ground cannot be made, so a coarser level stays there, or else a gap.
    #[error("the ground from x {}, z {} to x {}, z {} cannot be made: {cause}", area.min.x, area.min.y, area.max.x, area.max.y)]
    Layer {
        /// Where.
        area: Rect,
        /// Why.
        cause: LayerError,
    },
    /// The ground is rougher than was estimated, or there are many viewers.
    #[error("the viewers need more memory than `budget.megabytes` allows, so the least urgent ground is left out")]
    OverBudget,
}
