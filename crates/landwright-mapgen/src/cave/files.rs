//! Boards as the text of h3mapgen, and as pictures.

use landwright_formats::{Picture, PictureFormat, text};

use super::board::{Board, State};
use crate::{Error, refuse};

/// In the order of [`State::ALL`].
const LETTERS: [u8; 4] = *b" #.$";
const GREYS: [u8; 4] = [255, 85, 170, 0];

impl Board {
    /// The most bytes in the file of a board.
    pub const MAX_FILE_BYTES: u64 = 5 * super::MAX_CELLS;

    /// Reads a PNG or BMP picture, or else text.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        if Picture::is_picture(bytes) { Self::from_picture(bytes) } else { Self::from_text(&text::decode(bytes)) }
    }

    /// Reads a line of `ROWS COLUMNS` and then the rows: space is open, `#` solid, `.` locked open and `$` locked solid.
    ///
    /// Lines of words before the size are skipped, and spaces that an editor has trimmed from a row are put back.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        let mut lines = (1..).zip(text.lines());
        let is_title =
            |line: &str| line.trim().is_empty() || (size_in(line).is_none() && line.contains(char::is_alphabetic));
        let Some((header, line)) = lines.find(|(_, line)| !is_title(line)) else {
            return refuse(
                "it has no board, which starts with a line such as `40 60` for its rows and columns; the name of a grid of cells ends in .cells",
            );
        };
        let at_header = |cause: String| Error::Line { line: header, cause };
        let [height, width] = size_in(line).ok_or_else(|| {
            at_header(format!("expected the rows and columns, such as `40 60`, and found `{}`", text::excerpt(line)))
        })?;
        let mut board = Self::new([width, height]).map_err(|error| at_header(error.to_string()))?;

        // A blank line is a row of open cells only if the board would be short without it.
        let is_drawn = |line: &str| !line.trim().is_empty();
        let drawn = lines.clone().filter(|(_, line)| is_drawn(line)).count();
        let unemptied = lines.clone().filter(|(_, line)| !line.is_empty()).count();
        let is_row = |line: &str| match board.height {
            rows if rows == drawn => is_drawn(line),
            rows => rows != unemptied || !line.is_empty(),
        };
        let rows: Vec<_> = lines.filter(|(_, line)| is_row(line)).take(2 * board.height + 1).collect();
        if rows.len() < board.height {
            return Err(at_header(format!("the board should have {height} rows, and only {} follow", rows.len())));
        }
        if drawn > board.height || rows[board.height..].iter().any(|(_, line)| is_drawn(line)) {
            return Err(at_header(format!(
                "the board should have {height} rows, and more follow; the rows come first"
            )));
        }
        for (row, (line, letters)) in rows.into_iter().take(board.height).enumerate() {
            board.read_row(row, letters.trim_end()).map_err(|cause| Error::Line { line, cause })?;
        }
        Ok(board)
    }

    fn read_row(&mut self, row: usize, letters: &str) -> Result<(), String> {
        if !letters.bytes().fold(true, |all, letter| all & LETTERS.map(|own| own == letter).contains(&true)) {
            let is_cell = |letter: char| LETTERS.map(char::from).contains(&letter);
            let (column, letter) = (1..).zip(letters.chars()).find(|(_, own)| !is_cell(*own)).expect("one is wrong");
            return Err(format!("column {column} has {letter:?}, and a cell is a space, `#`, `.` or `$`"));
        }
        if letters.len() > self.width {
            return Err(format!("the row has {} cells, and the board {} columns", letters.len(), self.width));
        }
        for (word, letters) in self.row(row).zip(letters.as_bytes().chunks(64)) {
            let bits_of =
                |a: u8, b: u8| letters.iter().rev().fold(0, |bits, own| bits << 1 | u64::from(*own == a || *own == b));
            self.rock[word] |= bits_of(b'#', b'$');
            self.locked[word] |= bits_of(b'.', b'$');
        }
        Ok(())
    }

    /// What [`Board::from_text`] reads.
    pub fn to_text(&self) -> String {
        let mut text = format!("{} {}\n", self.height, self.width).into_bytes();
        self.write_rows(LETTERS, b"\n", &mut text);
        String::from_utf8(text).expect("it is ASCII")
    }

    /// A grey pixel for each cell: white is open, light grey locked open, dark grey solid and black locked solid.
    pub fn to_picture(&self, format: PictureFormat) -> Vec<u8> {
        let mut greys = Vec::new();
        self.write_rows(GREYS, b"", &mut greys);
        format.encode(self.size().as_uvec2().into(), &greys)
    }

    /// Each pixel is the state of the nearest grey.
    fn from_picture(bytes: &[u8]) -> Result<Self, Error> {
        let refused = |error: landwright_formats::Error| Error::Impossible(error.to_string());
        let size = Picture::size_of(bytes).map_err(refused)?;
        let mut board = Self::new(size)?;
        let Ok([greys]) = <[_; 1]>::try_from(Picture::decode(bytes).map_err(refused)?.into_weights()) else {
            return refuse("it is a colour picture, and a board is white for open ground and dark grey for rock");
        };
        let shade = |grey: u16| (usize::from(grey) * 3 + 32_767) / 65_535;
        let states = [State::LockedSolid, State::Solid, State::LockedOpen, State::Open];
        board.places().zip(greys).for_each(|(at, grey)| board.set(at, states[shade(grey)]));
        Ok(board)
    }

    fn write_rows(&self, bytes: [u8; 4], row_end: &[u8], out: &mut Vec<u8>) {
        // Four cells at a time, by their rock and locked bits.
        let fours: [[u8; 4]; 256] = std::array::from_fn(|bits| {
            std::array::from_fn(|cell| bytes[(bits >> cell & 1) + (bits >> (cell + 3) & 2)])
        });
        out.reserve((self.width + row_end.len()) * self.height + 64);
        for row in 0..self.height {
            let end = out.len() + self.width;
            for (rock, locked) in self.row(row).map(|word| (self.rock[word], self.locked[word])) {
                let four =
                    |index: usize| fours[((rock >> (4 * index) & 15) + 16 * (locked >> (4 * index) & 15)) as usize];
                out.extend_from_slice(std::array::from_fn::<_, 16, _>(four).as_flattened());
            }
            out.truncate(end);
            out.extend_from_slice(row_end);
        }
    }
}

fn size_in(line: &str) -> Option<[u64; 2]> {
    let fields = line.split(|letter: char| letter.is_whitespace() || ",;xX×\"".contains(letter));
    let numbers: Option<Vec<_>> = fields.filter(|field| !field.is_empty()).map(|field| field.parse().ok()).collect();
    numbers?.try_into().ok()
}
