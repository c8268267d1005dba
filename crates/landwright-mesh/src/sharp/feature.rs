//! The point at which a cell's faces meet.

use glam::DVec3;
use landwright_field::ExactCell;

use super::Face;

/// A plane whose normal has less than this outside the span of those before it adds no edge.
const LEAST_SINE: f64 = 0.02;
/// A point this many cells off a plane counts as on it.
const SLACK: f64 = 1e-4;

/// A point that is moved onto one plane after another, without leaving the earlier ones.
#[derive(Clone, Copy)]
struct Meeting {
    point: DVec3,
    /// Unit directions, at right angles, along which it may no longer move.
    held: [DVec3; 3],
    planes: usize,
}

impl Meeting {
    /// Also on the plane with unit `normal` that it is now `distance` in front of.
    fn on_plane(mut self, normal: DVec3, distance: f64) -> Self {
        let free = self.held.iter().fold(normal, |free, held| free - *held * free.dot(*held));
        let sine = free.length();
        if sine > LEAST_SINE && self.planes < 3 {
            self.held[self.planes] = free / sine;
            self.point -= self.held[self.planes] * (distance / sine);
            self.planes += 1;
        }
        self
    }

    /// The point itself and, if it is free to move along one line, that line's ends beside the cell.
    fn places_in_cell(self) -> impl Iterator<Item = DVec3> {
        let line = if self.planes == 2 { self.held[0].cross(self.held[1]) } else { DVec3::ZERO };
        let (middle, reach) = ((0.5 - self.point).dot(line), 0.5 * line.abs().element_sum() + 2.0 * SLACK);
        [0.0, middle - reach, middle + reach]
            .into_iter()
            .take(if self.planes == 2 { 3 } else { 1 })
            .map(move |along| self.point + line * along)
    }
}

/// The point nearest to the crossings that lies on all `faces`, or on as many as meet nearby.
pub fn meeting_point(cell: &ExactCell, faces: &[Face]) -> DVec3 {
    let crossings: usize = faces.iter().map(|face| face.edges.len()).sum();
    let mean = faces.iter().map(|face| face.point * face.edges.len() as f64).sum::<DVec3>() / crossings as f64;
    let is_near = |meeting: &Meeting| (meeting.point - 0.5).abs().max_element() <= 0.5 + cell.stray_cells() as f64;

    let mut meeting = Meeting { point: mean, held: [DVec3::ZERO; 3], planes: 0 };
    for face in faces {
        let moved = meeting.on_plane(face.normal, face.normal.dot(meeting.point - face.point));
        meeting = Some(moved).filter(is_near).unwrap_or(meeting);
    }
    // A face's plane goes on past its shape, and the vertex must not follow it there. An edge that
    // ends beside the cell gives it that corner, or its neighbours would pass each other on the edge.
    let mut checked = None;
    for face in faces.iter().cycle().take(2 * faces.len()) {
        // The faces of one shape all give the same answer, until the point moves.
        if checked.replace((ExactCell::shape_of(face.id), meeting.planes)) == checked {
            continue;
        }
        let beyond = |point| Some((point, cell.shape_face(face.id, point).filter(|beyond| beyond.distance > SLACK)?));
        if let Some((point, end)) = meeting.places_in_cell().find_map(beyond) {
            let moved = meeting.on_plane(end.gradient, end.distance + end.gradient.dot(meeting.point - point));
            meeting = Some(moved).filter(is_near).unwrap_or(meeting);
        }
    }
    meeting.point
}
