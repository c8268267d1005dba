use landwright_field::dice::Dice;
use landwright_formats::PictureFormat;
use landwright_mapgen::IVec2;
use landwright_mapgen::cave::{Board, Cave, State};

/// Noise in all four states, of which a share is locked.
pub fn noisy(size: [u64; 2], seed: u64, rock: f32, locked: f32) -> Board {
    let (mut dice, states) = (Dice(seed), [State::Open, State::Solid, State::LockedOpen, State::LockedSolid]);
    Board::from_fn(size, |_| states[usize::from(dice.chance(rock)) + 2 * usize::from(dice.chance(locked))]).unwrap()
}

#[test]
fn text_and_pictures_keep_every_state() {
    for size in [[1, 1], [63, 3], [64, 2], [65, 5], [130, 40]] {
        let board = noisy(size, size[0], 0.5, 0.3);
        for file in [board.to_text().into(), board.to_picture(PictureFormat::Png), board.to_picture(PictureFormat::Bmp)]
        {
            assert_eq!(Board::decode(&file).unwrap(), board);
        }
    }
}

#[test]
fn text_reads_the_same_as_editors_save_it() {
    let clean = "3 4\n$ # \n    \n .  \n";
    let board = Board::from_text(clean).unwrap();
    assert_eq!((board.to_text().as_str(), board.get(IVec2::new(1, 2))), (clean, State::LockedOpen));
    for text in
        ["\u{feff}3 4\r\n$ # \r\n    \r\n .  ", "3,4\n$ #\n\n .\n\n\n", "My cave\n\n3\t4\n\n$ # \n\n    \n\n .  \n"]
    {
        assert_eq!(Board::decode(text.as_bytes()).unwrap(), board, "{text:?}");
    }
}

#[test]
fn a_wrong_text_is_refused_with_its_place() {
    for (text, cause) in [
        ("", "it has no board"),
        ("####\n", "line 1: expected the rows and columns"),
        ("2 3\n###\n#x#\n", "line 3: column 2 has 'x'"),
        ("2 3\n###\n####\n", "line 3: the row has 4 cells"),
        ("3 2\n##\n##", "should have 3 rows, and only 2 follow"),
        ("1 2\n##\n##", "should have 1 rows, and more follow"),
        ("99999 99999\n", "outside the limits"),
    ] {
        let error = Board::from_text(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
}

/// A labyrinth in which each room opens to the north or the west.
fn maze(width: i32, seed: u64) -> Board {
    let is_open = |at: IVec2| {
        let (room, on_wall) = (at / (width + 1), (at % (width + 1)).cmpeq(IVec2::ZERO));
        let goes_west = room.y == 0 || (room.x > 0 && Dice(seed + (1000 * room.x + room.y) as u64).chance(0.5));
        !on_wall.all() && (!on_wall.any() || on_wall.x == goes_west)
    };
    Board::from_fn([100, 100], |at| if is_open(at) { State::Open } else { State::Solid }).unwrap()
}

#[test]
fn openness_parts_caverns_from_mazes_of_the_same_fill() {
    for width in 1..=4 {
        let maze = maze(width, 5).measures();
        let cavern = Cave { fill: Some(maze.fill), ..Cave::default() }.generate(&Board::new([100, 100]).unwrap());
        let cavern = cavern.unwrap().board.measures();
        assert_eq!((maze.regions, cavern.regions), (1, 1));
        assert!(maze.openness < 0.05 && cavern.openness > 0.5, "{maze:?} {cavern:?}");
    }
    assert_eq!(Board::new([70, 5]).unwrap().measures().openness, 1.0);
    assert_eq!(Board::new([70, 4]).unwrap().measures().openness, 0.0);
}
