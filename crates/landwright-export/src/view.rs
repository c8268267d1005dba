//! The ground and props that are streamed for one viewer.

use std::collections::BTreeMap;

use landwright::stream::{Content, Event, Ground, Problem, Streamer, Viewer};
use landwright::{DVec2, DVec3, Error, Prop, Rect, World};

/// What a game shows a viewer who stands still: every level of detail, joined without a crack.
pub struct View {
    pub(crate) viewer: DVec3,
    /// The part of the world within the view distance.
    pub(crate) area: Rect,
    pub(crate) grounds: Vec<Ground>,
    pub(crate) props: Vec<Prop>,
}

impl View {
    /// Streams a world on as many threads as the current rayon pool has, and keeps what touches `area`.
    pub fn new(world: &World, viewer: DVec3, area: Rect) -> Result<Self, Error> {
        let mut streamer = Streamer::with_threads(world.clone(), rayon::current_num_threads() - 1)?;
        let (mut pieces, mut problem) = (BTreeMap::new(), None::<Problem>);
        streamer.settle(&[Viewer::at(viewer).with_collision_distance(0.0)], |event| match event {
            Event::Prepare(piece) => drop(pieces.insert(piece.id, piece.content)),
            Event::Drop(id) => drop(pieces.remove(&id)),
            Event::Problem(found) => problem = problem.take().or(Some(found)),
            Event::Commit { .. } => {}
        });
        let refused =
            |cause| Error::Refused { subject: format!("viewer {},{},{}", viewer.x, viewer.y, viewer.z), cause };
        if let Some(problem) = problem {
            return Err(refused(unfinished(&problem)));
        }

        let reach = streamer.ranges().view;
        let in_sight = Rect::around(DVec2::new(viewer.x, viewer.z), reach).intersection(world.field().extent());
        let mut view = Self { viewer, area: in_sight.intersection(area), grounds: Vec::new(), props: Vec::new() };
        for content in pieces.into_values() {
            match content {
                Content::Ground(ground) if ground.cube().rect.intersection(area).size().min_element() > 0.0 => {
                    view.grounds.push(ground);
                }
                Content::Props(tile) => {
                    view.props.extend(tile.props.iter().filter(|prop| area.holds(prop.site.place.at)))
                }
                _ => {}
            }
        }
        if view.grounds.is_empty() || view.area.is_empty() {
            let subject = if area.is_finite() { "no ground of the region" } else { "no ground" };
            return Err(refused(format!(
                "{subject} lies within its view distance of {reach} m, so nothing was written"
            )));
        }
        // Pieces come in whatever order the threads finish them.
        view.grounds.sort_by_key(|ground| (ground.level(), ground.chunk()));
        view.props.sort_by_key(|prop| prop.site.id);
        Ok(view)
    }

    /// Its finest and its coarsest level of detail.
    pub fn levels(&self) -> [u32; 2] {
        [self.grounds[0].level(), self.grounds[self.grounds.len() - 1].level()]
    }
}

/// Why nothing is written of a view that met a problem while it loaded.
pub fn unfinished(problem: &Problem) -> String {
    match problem {
        Problem::OverBudget => {
            "its view needs more memory than `budget.megabytes` allows, so nothing was written".into()
        }
        other => other.to_string(),
    }
}
