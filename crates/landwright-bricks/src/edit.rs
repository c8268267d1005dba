//! Carrying out commands.
//!
//! A stroke writes to its own corners and cells, and otherwise only clears what it makes untrue.
//! Strokes that share no corner therefore give the same map in any order in which all are accepted.

use std::sync::Arc;

use landwright_formats::text::excerpt;
use rustc_hash::FxHashSet;

use crate::cells::{CORNERS, SIDES};
use crate::{
    Bricks, Brush, Cell, CellRect, Command, Edge, EdgeChoice, Edit, EditError, MAX_CELL, MAX_STROKE_CELLS, Map, Pick,
    Pin, Pose, Ramp, SetId, Site,
};

/// How many cells from a changed corner the land can change: two by inland relief, one to the
/// cells around that, and one by the warp.
pub(crate) const REACH: i32 = 4;

impl Bricks {
    /// The land after a command, and what that did. Keeping `self` is all that undoing takes.
    pub fn apply(&self, command: &Command) -> Result<(Self, Edit), EditError> {
        let mut editor = Editor {
            before: self,
            map: (*self.map).clone(),
            touched: CellRect::EMPTY,
            unpinned: Vec::new(),
            edges: Vec::new(),
        };
        let find_set = |name| self.kit.find_set(name).map_err(EditError::Invalid);
        match command {
            Command::Paint { set, cells, brush, passable, rings } => {
                let (set, corners) = (find_set(set)?, rect(*cells)?.corners());
                if *rings {
                    editor.lay_rings(corners, set, *passable);
                }
                editor.paint(corners.cells(), |corner| corners.contains(corner), set, brush, *passable)?;
            }
            Command::Fill { set, at, brush, passable } => {
                let corners = flood(&self.map, place(*at)?)?;
                editor.paint(
                    corners.iter().copied(),
                    |corner| corners.contains(&corner),
                    find_set(set)?,
                    brush,
                    *passable,
                )?;
            }
            Command::Erase { cells } => editor.erase(rect(*cells)?.intersection(self.bounds())),
            Command::Place { brick, at, turn, flip } => {
                let brick = self.kit.find_brick(brick).map_err(EditError::Invalid)?;
                editor.pin(Pin {
                    brick,
                    at: place(*at)?,
                    pose: Pose { turn: turn.rem_euclid(4) as u8, flip: *flip },
                })?;
            }
            Command::Unpin { at } => {
                if !editor.unpin(place(*at)?) {
                    return Err(EditError::Invalid(format!("no brick is pinned over cell {},{}", at[0], at[1])));
                }
            }
            Command::Cut { edge, cut } => editor.choose_cut(self.mixed_edge(*edge)?, *cut),
            Command::Ramp { edge, ramp } => editor.choose_ramp(self.mixed_edge(*edge)?, *ramp)?,
        }
        editor.finish()
    }

    fn mixed_edge(&self, [x0, y0, x1, y1]: [i32; 4]) -> Result<Edge, EditError> {
        let apart = || EditError::Invalid(format!("corners {x0},{y0} and {x1},{y1} are not the two ends of an edge"));
        let edge = Edge::between(place([x0, y0])?, place([x1, y1])?).ok_or_else(apart)?;
        match edge.ends().map(|corner| self.map.set(corner)) {
            [Some(a), Some(b)] if a != b => Ok(edge),
            _ => Err(EditError::Invalid(format!("{edge} does not join two different sets"))),
        }
    }
}

fn place(place: [i32; 2]) -> Result<Cell, EditError> {
    place.iter().all(|index| (-MAX_CELL..=MAX_CELL).contains(index)).then(|| place.into()).ok_or(EditError::TooFar)
}

fn rect([x0, y0, x1, y1]: [i32; 4]) -> Result<CellRect, EditError> {
    let rect = CellRect::between(place([x0, y0])?, place([x1, y1])?);
    (rect.count() <= MAX_STROKE_CELLS).then_some(rect).ok_or(EditError::TooLarge)
}

/// The corners that edges within one set join to `start`.
fn flood(map: &Map, start: Cell) -> Result<FxHashSet<Cell>, EditError> {
    let bare =
        || EditError::Invalid(format!("corner {},{} is not painted, so there is nothing to fill", start.x, start.y));
    let set = map.set(start).ok_or_else(bare)?;
    let (mut reached, mut open) = (FxHashSet::from_iter([start]), vec![start]);
    while let Some(corner) = open.pop() {
        let around = SIDES.map(|side| corner + side).into_iter();
        open.extend(around.filter(|next| map.set(*next) == Some(set) && reached.insert(*next)));
        if reached.len() as u64 > MAX_STROKE_CELLS {
            return Err(EditError::TooLarge);
        }
    }
    Ok(reached)
}

struct Editor<'a> {
    before: &'a Bricks,
    map: Map,
    /// The corners and cells that may have changed.
    touched: CellRect,
    unpinned: Vec<Pin>,
    /// The edges that may have got or lost a ramp, and whether this command asked for one.
    edges: Vec<(Edge, bool)>,
}

impl Editor<'_> {
    fn paint(
        &mut self,
        corners: impl Iterator<Item = Cell>,
        is_painted: impl Fn(Cell) -> bool,
        set: SetId,
        brush: &Brush,
        passable: bool,
    ) -> Result<(), EditError> {
        let compiled = (*brush != Brush::default()).then(|| brush.compile(&self.before.kit)).transpose()?.map(Arc::new);
        let wanted = if let Pick::Fixed(name) = &brush.pick { Some(name) } else { brush.filter.as_ref() };
        if let Some((wanted, _)) =
            wanted.zip(compiled.as_ref()).filter(|(_, own)| own.bricks[usize::from(set)].is_empty())
        {
            let (wanted, set) =
                (if wanted.len() > 200 { excerpt(wanted) } else { wanted.clone() }, &self.before.kit.set(set).name);
            return Err(EditError::Invalid(format!(
                "`{wanted}` matches nothing among the one-cell bricks of set `{set}`; larger ones are placed"
            )));
        }
        for corner in corners {
            self.put(corner, Some(set), SIDES.map(|side| passable && !is_painted(corner + side)));
            if CORNERS.iter().all(|offset| is_painted(corner + offset)) {
                self.map.edit_site(corner, |site| (site.brush, site.is_hole) = (compiled.clone(), false));
            }
        }
        Ok(())
    }

    fn lay_rings(&mut self, corners: CellRect, set: SetId, passable: bool) {
        let ladders = self.before.kit.ladders(set);
        let widest = ladders.iter().map(Vec::len).max().unwrap_or(0);
        let ring_of = |corner: Cell| (corners.first - corner).max(corner - corners.last).max_element();
        for corner in corners.padded(widest as i32).cells().filter(|corner| !corners.contains(*corner)) {
            let ladder = self.map.set(corner).map(|set| &ladders[usize::from(set)]);
            if let Some(between) = ladder.and_then(|ladder| ladder.get(ring_of(corner) as usize - 1)) {
                self.put(
                    corner,
                    Some(*between),
                    SIDES.map(|side| passable && ring_of(corner + side) > ring_of(corner)),
                );
            }
        }
    }

    fn erase(&mut self, cells: CellRect) {
        for cell in cells.cells().filter(|cell| self.before.map.corners(*cell).is_some()) {
            self.unpin(cell);
            self.touch(cell);
            self.map.edit_site(cell, |site| (site.brush, site.is_hole) = (None, true));
        }
        for corner in cells.corners().cells() {
            if CORNERS.iter().all(|offset| self.map.corners(corner - offset).is_none()) {
                self.put(corner, None, [false; 4]);
            }
        }
        for cell in cells.padded(1).cells() {
            if CORNERS.iter().any(|offset| self.map.set(cell + offset).is_none()) {
                self.map.edit_site(cell, |site| site.is_hole = false);
            }
        }
    }

    fn pin(&mut self, pin: Pin) -> Result<(), EditError> {
        let brick = self.before.kit.brick(pin.brick);
        place((pin.at + pin.pose.size(brick.footprint.size) - 1).into())?;
        for (corner, set) in self.before.corners_of(pin).map(|(corner, set)| (corner, Some(set))) {
            // A ramp that already leads here stays.
            let open = if self.map.set(corner) == set { self.map.site(corner).open } else { [false; 4] };
            self.put(corner, set, open);
        }
        if let Some((_, shape)) = brick.transition {
            let cuts = Edge::around_cell(pin.at).into_iter().zip(shape.pattern(pin.pose).1);
            cuts.filter(|(_, cut)| cut.is_some()).for_each(|(edge, cut)| self.choose_cut(edge, cut));
        }
        for cell in self.before.cells_of(pin) {
            self.unpin(cell);
            self.map.edit_site(cell, |site| *site = Site { pin: Some(pin), brush: None, is_hole: false, ..*site });
        }
        Ok(())
    }

    /// Whether there was a pin to remove.
    fn unpin(&mut self, cell: Cell) -> bool {
        let Some(pin) = self.map.site(cell).pin else { return false };
        for cell in self.before.cells_of(pin) {
            self.touch(cell);
            self.map.edit_site(cell, |site| site.pin = None);
        }
        self.unpinned.push(pin);
        true
    }

    fn choose_cut(&mut self, edge: Edge, cut: Option<crate::Cut>) {
        self.touch(edge.corner);
        if self.map.choice(edge).cut != cut {
            // One of the nine bricks has its own cuts.
            for cell in edge.cells() {
                let transition = self.map.site(cell).pin.and_then(|pin| self.before.kit.brick(pin.brick).transition);
                if transition.is_some_and(|(_, shape)| shape.joined_set().is_none()) {
                    self.unpin(cell);
                }
            }
            self.map.edit_site(edge.corner, |site| site.edges[edge.axis as usize].cut = cut);
        }
    }

    fn choose_ramp(&mut self, edge: Edge, ramp: Option<Ramp>) -> Result<(), EditError> {
        let (least, widest) =
            (self.before.settings.least_ramp_width, Ramp::MAX_WIDTH * self.before.settings.cell_size as f32);
        let Ramp { position, width } = ramp.unwrap_or_default();
        let [a, b] = edge.ends().map(|corner| self.map.set(corner).map(|set| self.before.kit.tier(set)));
        if a == b {
            return Err(EditError::Invalid(format!("{edge} has a slope, and only a cliff takes a ramp")));
        }
        if position.is_some_and(|cells| !(-Ramp::MAX_POSITION..=Ramp::MAX_POSITION).contains(&cells)) {
            return Err(EditError::Invalid(format!("a ramp's position must be within ±{} cells", Ramp::MAX_POSITION)));
        }
        if width.is_some_and(|metres| !(least..=widest).contains(&metres)) {
            return Err(EditError::Invalid(format!("a ramp's width must be from {least:.1} to {widest:.1} m")));
        }
        self.touch(edge.corner);
        self.edges.push((edge, true));
        set_ramp(&mut self.map, edge, ramp);
        Ok(())
    }

    /// Paints a corner, and clears what relied on its earlier set.
    fn put(&mut self, corner: Cell, set: Option<SetId>, open: [bool; 4]) {
        self.touch(corner);
        let is_changed = self.map.set(corner) != set;
        for ((edge, side), is_open) in Edge::around_corner(corner).into_iter().zip(0..4).zip(open) {
            if is_changed && self.map.choice(edge) != EdgeChoice::default() {
                self.map.edit_site(edge.corner, |site| site.edges[edge.axis as usize] = EdgeChoice::default());
            }
            if is_open
                || is_changed
                    && (self.map.site(corner + SIDES[side]).open[side ^ 1] || self.before.ramp(edge).is_some())
            {
                self.edges.push((edge, is_open));
            }
        }
        if is_changed {
            CORNERS.iter().for_each(|offset| _ = self.unpin(corner - offset));
            self.map.put_set(corner, set);
        }
        if self.map.site(corner).open != open {
            self.map.edit_site(corner, |site| site.open = open);
        }
    }

    fn touch(&mut self, place: Cell) {
        self.touched = self.touched.union(CellRect::between(place, place));
    }

    /// Refuses a ramp that was asked for and is too high. One that only came about is shut instead.
    fn finish(mut self) -> Result<(Bricks, Edit), EditError> {
        let mut after = self.before.with_map(self.map);
        let (mut ramps, mut shut) = (Vec::new(), Vec::new());
        self.edges.sort_by_key(|(edge, is_asked)| (edge.order(), !is_asked));
        self.edges.dedup_by_key(|(edge, _)| *edge);
        for (edge, is_asked) in self.edges {
            let Some(ramp) = after.ramp(edge) else {
                shut.extend(self.before.ramp(edge).filter(|_| !is_asked).map(|_| edge));
                continue;
            };
            if is_asked {
                after.check_ramp(&ramp, 1.0)?;
                ramps.push(ramp);
            } else if after.check_ramp(&ramp, 1.0).is_err() {
                set_ramp(Arc::make_mut(&mut after.map), edge, None);
                shut.push(edge);
            }
        }
        Ok((after, Edit { dirty: self.touched.padded(REACH), unpinned: self.unpinned, ramps, shut }))
    }
}

fn set_ramp(map: &mut Map, edge: Edge, ramp: Option<Ramp>) {
    for (corner, side) in edge.ends().into_iter().zip(edge.open_sides()) {
        map.edit_site(corner, |site| site.open[side] = false);
    }
    map.edit_site(edge.corner, |site| site.edges[edge.axis as usize].ramp = ramp);
}
