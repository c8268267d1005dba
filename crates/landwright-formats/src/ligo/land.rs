//! `.land`: a map of placed bricks.

use super::stream::Stream;
use crate::Error;

/// The most cells that a map may have.
pub const MAX_LAND_CELLS: i64 = 1024 * 1024;

const UNUSED: &str = "< UNUSED >";
const CHECK: i64 = i32::from_le_bytes(*b"LAND") as i64;
const COORDINATES: std::ops::RangeInclusive<i64> = -1_000_000..=1_000_000;

/// A map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Land {
    /// The x and y of its south-west cell.
    pub min: [i32; 2],
    /// Columns and rows.
    pub size: [usize; 2],
    /// In rows from the north, which is the reverse of the file's order.
    pub cells: Vec<LandCell>,
}

/// One cell. Its corners and cuts are the editor's working notes, and may be missing or stale.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LandCell {
    /// Its brick, whose name may be blank, or `None` if it is unused.
    pub name: Option<String>,
    /// Which cell of the unturned brick lies here, from its south-west.
    pub part: [u8; 2],
    /// Quarter turns anticlockwise.
    pub turn: u8,
    /// Whether it is mirrored along x first.
    pub flip: bool,
    /// The materials on its NW, NE, SW and SE corners.
    pub corners: [Option<String>; 4],
    /// On its north, south, west and east edges: 0, or thirds from the west or the south end.
    pub cuts: [u8; 4],
}

impl Land {
    /// Reads XML or binary.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let stream = &mut Stream::new(bytes)?;
        let header = stream
            .whole::<1>("VERSION", 0..=255)
            .and_then(|own| stream.whole::<4>("CHECK", CHECK..=CHECK).map(|_| own));
        let version = header
            .map_err(|_| Error::Unusable("it is not a NeL Ligo map, which starts with a version and `LAND`".into()))?;
        if version > 1 {
            return Err(Error::Unusable(format!("it is a map of version {version}, and only 0 and 1 are known")));
        }
        let mut bound = |name| stream.whole::<4>(name, COORDINATES);
        let [west, south, east, north] = [bound("MIN_X")?, bound("MIN_Y")?, bound("MAX_X")?, bound("MAX_Y")?];
        let (width, height) = ((east - west + 1).max(0), (north - south + 1).max(0));
        if width * height > MAX_LAND_CELLS {
            return Err(Error::Unusable(format!(
                "{width} × {height} cells is too large; the limit is {MAX_LAND_CELLS} in all"
            )));
        }
        if matches!(stream, Stream::Binary { .. }) {
            stream.whole::<4>("the number of cells", width * height..=width * height)?;
        }
        let cells = (0..width * height).map(|_| LandCell::read(stream, version)).collect::<Result<Vec<_>, _>>()?;
        if cells.iter().all(|cell| cell.name.is_none()) {
            return Err(Error::Unusable("the map has no bricks on it".into()));
        }
        if matches!(stream, Stream::Xml(rest) if !rest.is_empty()) {
            return Err(stream.error(format!("it has more cells than the {width} × {height} of its bounds")));
        }
        let cells = cells.rchunks(width as usize).flatten().cloned().collect();
        Ok(Self { min: [west as i32, south as i32], size: [width as usize, height as usize], cells })
    }
}

impl LandCell {
    fn read(stream: &mut Stream, version: i64) -> Result<Self, Error> {
        if version > 0 {
            stream.whole::<1>("VERSION", 0..=0)?;
        }
        let used = |name: String| Some(name).filter(|name| name != UNUSED);
        let name = used(stream.string("NAME")?);
        let mut byte = |name, most| stream.whole::<1>(name, 0..=most).map(|byte| byte as u8);
        let (part, turn, flip) = ([byte("X", 254)?, byte("Y", 254)?], byte("ROT", 3)?, byte("FLIP", 1)? == 1);
        let (mut corners, mut cuts) = ([const { None }; 4], [0; 4]);
        for (corner, cut) in [2, 3, 0, 1].into_iter().zip(&mut cuts) {
            corners[corner] = used(stream.string("MAT_NAMES")?).filter(|name| !name.is_empty());
            *cut = stream.whole::<1>("CUR_EDGES", 0..=255)? as u8;
        }
        for name in ["LOW", "HIGH"].into_iter().filter(|_| version > 0) {
            stream.whole::<4>(name, i64::MIN..=i64::MAX)?;
        }
        Ok(Self { name, part, turn, flip, corners, cuts })
    }
}
