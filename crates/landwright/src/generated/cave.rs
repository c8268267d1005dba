//! Worlds of one board.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec2, IVec2};
use landwright_bricks::{Map, Pin, Pose};
use landwright_field::Rect;
use landwright_mapgen::cave::{Board, State};
use landwright_mapgen::places_between;
use toml_edit::Value;

use super::{flat, header, marker, numbers, route};
use crate::{Draft, Error, load};

/// The most cells of a board that becomes bricks.
const MAX_BRICK_CELLS: i32 = 1024 * 1024;

/// How a board becomes 3D.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CaveStyle {
    /// Its open cells are a cave in a hill, with a way in from the south.
    #[default]
    Underground,
    /// Its cells are the corners of bricks: `plain` where it is open, and `plateau` where it is rock.
    Cliffs,
}

impl CaveStyle {
    /// The sides that a cell may have, in metres, and the usual one.
    pub fn cell_sizes(self) -> (std::ops::RangeInclusive<f64>, f64) {
        match self {
            Self::Underground => (5.0..=100.0, 6.0),
            Self::Cliffs => (32.0..=1000.0, 48.0),
        }
    }
}

impl Draft {
    /// A world of a board, whose cells have a side in metres or else the style's usual one.
    pub fn from_board(board: &Board, style: CaveStyle, cell_size: Option<f64>, seed: u64) -> Result<Self, Error> {
        let (sizes, usual) = style.cell_sizes();
        let cell_size = super::checked_size("the cell size", cell_size.unwrap_or(usual), sizes)?;
        let mut draft = Self::default();
        let main = MainRegion::of(board, "the board".as_ref())?;
        if style == CaveStyle::Cliffs {
            return draft.with_cliffs(board, &main, cell_size, seed);
        }
        draft.add_file("board.txt", board.to_text());
        Ok(draft.underground(&main, "board.txt", cell_size, seed))
    }

    pub(crate) fn import_board(path: &Path) -> Result<Self, Error> {
        let mut draft = Self::default();
        let (name, bytes) = draft.copy_in(path, Board::MAX_FILE_BYTES)?;
        let main = MainRegion::of(&Board::decode(bytes).map_err(Error::mapgen(path))?, path)?;
        Ok(draft.underground(&main, &name, CaveStyle::Underground.cell_sizes().1, 1))
    }

    fn underground(mut self, main: &MainRegion, name: &str, cell_size: f64, seed: u64) -> Self {
        let (is_clear, mouth) = main.mouth();
        if !is_clear {
            let cause = "cuts into regions that the board keeps apart; move or delete its layer";
            self.notes.push(format!("the entrance in column {} {cause}", mouth.x));
        }
        self.described(hill(main, mouth, name, cell_size, seed))
    }

    fn with_cliffs(mut self, board: &Board, main: &MainRegion, cell_size: f64, seed: u64) -> Result<Self, Error> {
        if board.size().element_product() > MAX_BRICK_CELLS || board.size().min_element() < 2 {
            return Err(Error::refused("the board", "cliffs take from 2 × 2 cells to 1,024 × 1,024 in all"));
        }
        let mut text = header("A board as brick cliffs: a corner for each cell.", seed, "");
        text += &format!("\n[bricks]\ncell_size = {cell_size}\n\n[[layer]]\nkind = \"bricks\"\n");
        text +=
            "\n[[scatter]]\nmodel = [\"oak\", \"pine\", \"bush\"]\ndensity = 30\non = \"forest\"\nscale = [0.5, 0.9]\n";
        let ends = [("north", main.first), ("south", main.last)];
        text.extend(ends.map(|(name, at)| marker(name, &flat(at.as_dvec2() * cell_size))));
        self.embed_kit();
        self = self.described(text);

        let blank = load::world(&self.files, &[], None)?.bricks.expect("its world.toml has a bricks layer");
        let (kit, mut map, is_rock) = (blank.kit(), Map::default(), |at| board.get(at).is_solid());
        let sets = ["plain", "plateau"].map(|name| kit.find_set(name).ok());
        board.places().for_each(|at| map.put_set(at, sets[usize::from(is_rock(at))]));
        // Open cells that share only a corner are not joined, so the saddle between them joins the rock.
        let brick = kit.brick_named("plain-plateau-1-10").expect("the starter kit has its saddles");
        for at in board.places().filter(|at| at.cmplt(board.size() - 1).all()) {
            let [nw, ne, sw, se] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| is_rock(at + corner));
            if nw == se && ne == sw && nw != ne {
                map.edit_site(at, |site| {
                    site.pin = Some(Pin { brick, at, pose: Pose { turn: u8::from(ne), flip: false } })
                });
            }
        }
        self.add_map(&blank.with_map(map));
        Ok(self)
    }
}

/// What a world needs to know of a board's largest open region.
struct MainRegion {
    /// In rows from the north.
    first: IVec2,
    last: IVec2,
    /// Its cell in each column that is nearest to the south edge.
    southernmost: BTreeMap<i32, IVec2>,
    /// The board with it filled in.
    others: Board,
}

impl MainRegion {
    fn of(board: &Board, name: &Path) -> Result<Self, Error> {
        let mut cells = board.main_region().peekable();
        let first = *cells.peek().ok_or_else(|| Error::refused(name, "it is all rock, so it makes no cave"))?;
        let mut main = Self { first, last: first, southernmost: BTreeMap::new(), others: board.clone() };
        for at in cells {
            main.others.set(at, State::Solid);
            main.southernmost.insert(at.x, at);
            main.last = at;
        }
        Ok(main)
    }

    /// Whether the best way in from the south passes no other region, and the cell that it leads to.
    fn mouth(&self) -> (bool, IVec2) {
        let size = self.others.size();
        let is_clear = |at: IVec2| {
            places_between(at - IVec2::X, IVec2::new(at.x + 1, size.y)).all(|at| self.others.get(at).is_solid())
        };
        let ways = self.southernmost.values().map(|at| (is_clear(*at), *at));
        ways.max_by_key(|(is_clear, at)| (*is_clear, at.y, -(2 * at.x - size.x).abs())).expect("a region has a cell")
    }
}

fn hill(main: &MainRegion, mouth: IVec2, name: &str, cell: f64, seed: u64) -> String {
    let area = Rect { min: DVec2::ZERO, max: main.others.size().as_dvec2() * cell };
    let (flank, vault) = (5.0 * cell, 1.5 * cell);
    let (bounds, hill, within) =
        (numbers(area.padded(2.0 * flank).corners()), numbers(area.padded(flank).corners()), numbers(area.corners()));
    let mut text = header("A cave in a hill.", seed, &format!("bounds = {bounds}\n"));
    text += &format!(
        r#"
[[layer]]
kind = "flat"

[[layer]]
kind = "noise"
name = "hill"
height = {height}
amplitude = {vault}
wavelength = {wavelength}
mask = {{ rect = {hill}, feather = {feather}, wobble = {cell} }}

[[layer]]
kind = "cave"
name = "cave"
file = {file}
cell_size = {cell}
height = {vault} # of the highest vaults
"#,
        height = 2.2 * vault,
        wavelength = 20.0 * cell,
        feather = 3.5 * cell,
        file = Value::from(name),
    );
    let paint = format!(
        "\n[[layer]]\nkind = \"paint\"\nmaterial = \"gravel\"\nmax_altitude = {cell}\nmask = {{ rect = {within} }}\n\n\
         [[layer]]\nkind = \"paint\"\nmaterial = \"rock\"\nmin_slope = 42\n"
    );
    let ([inside, far], outside) =
        ([mouth, main.first].map(|at| (at.as_dvec2() + 0.5) * cell), area.max.y + flank + cell);
    let (centre, size) =
        (numbers([inside.x, 0.4 * cell, inside.y.midpoint(outside)]), numbers([cell, 0.8 * cell, outside - inside.y]));
    text += &format!(
        "\n[[layer]]\nkind = \"box\"\nname = \"entrance\"\nblend = \"subtract\"\ncentre = {centre}\nsize = {size}\nsharp = false\n{paint}"
    );
    text + &marker("entrance", &flat(inside.with_y(outside)))
        + &marker("depths", &numbers([far.x, 0.5, far.y]))
        + &route("entrance", "depths")
}
