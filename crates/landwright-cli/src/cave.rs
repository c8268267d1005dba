//! `cave`.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use landwright::mapgen::cave::{self, Board, Made, Start};
use landwright::output::StagedFile;
use landwright::{CaveStyle, Draft, Error, Override};
use landwright_formats::PictureFormat;
use serde_json::json;

use crate::arguments::{SeedArgument, number_within, size};
use crate::{Failure, INPUT, say, say_notes};

#[derive(Args)]
pub struct Cave {
    /// A board whose locked cells are kept: h3mapgen text, PNG or BMP; - reads standard input [default: an empty one]
    board: Option<PathBuf>,
    /// Columns and rows of the empty board
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "96x64", conflicts_with = "board")]
    size: [u64; 2],
    #[command(flatten)]
    seed: SeedArgument,
    /// The cells that count
    #[arg(long, alias = "neighborhood", value_enum, ignore_case = true, default_value = "moore")]
    neighbourhood: Neighbourhood,
    /// Your own weights in its place: 9 or 25 whole numbers, row by row, such as 1,2,1,2,0,2,1,2,1
    #[arg(long, value_name = "N,N,…", allow_hyphen_values = true, value_parser = weights, conflicts_with = "neighbourhood")]
    weights: Option<[[i8; 5]; 5]>,
    /// The chance that a free cell starts as rock [default: what gives the fill rate]
    #[arg(long, value_name = "P", value_parser = number_within(0.0..=1.0))]
    probability: Option<f64>,
    /// Start from the board's free cells as they are
    #[arg(long, conflicts_with = "probability", requires = "board")]
    keep: bool,
    /// What a cell's own rock counts for
    #[arg(long, value_name = "N", allow_hyphen_values = true, default_value_t = 1)]
    self_weight: i32,
    /// The whole count at which a cell becomes rock, taken literally [default: what gives the fill rate]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    threshold: Option<i32>,
    /// Steps to take [default: until the board settles, up to 12]
    #[arg(long, value_name = "N")]
    iterations: Option<u32>,
    /// The share of the free cells that end as rock, met within 0.03 [default: 0.45, unless a threshold is given]
    #[arg(long, value_name = "RATE", value_parser = number_within(0.0..=1.0))]
    fill: Option<f64>,
    /// Leave the open regions apart
    #[arg(long)]
    no_tunnels: bool,
    /// Write the board to a file, and not to standard output: a picture if its name ends in .png or .bmp, or else text
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Make a world of the board in a new folder, and do not print it
    #[arg(long, value_name = "DIR")]
    world: Option<PathBuf>,
    /// How that world shows the board
    #[arg(long, value_enum, ignore_case = true, default_value = "underground", requires = "world")]
    style: Style,
    /// The side of a cell in that world [default: 6 underground, and 48 as cliffs]
    #[arg(long, value_name = "M", requires = "world")]
    cell_size: Option<f64>,
    /// Print what was chosen and measured as one JSON object, and not the board
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Neighbourhood {
    /// The eight around a cell
    Moore,
    /// The four that share a side with it
    Neumann,
}

#[derive(Clone, Copy, ValueEnum)]
enum Style {
    /// A cave in a hill
    Underground,
    /// Bricks of plain and plateau
    Cliffs,
}

pub fn run(arguments: Cave, overrides: &[Override], out: &mut impl Write) -> Result<(), Failure> {
    let board = match &arguments.board {
        Some(path) => read(path)?,
        None => Board::new(arguments.size)?,
    };
    let cave = arguments.settings();
    let made = cave.generate(&board)?;
    let file = arguments.output.as_ref().map(|path| stage(&made.board, path)).transpose()?;
    let mut written = Vec::from_iter(arguments.output.clone());
    if let Some(folder) = &arguments.world {
        let style = [CaveStyle::Underground, CaveStyle::Cliffs][arguments.style as usize];
        say_notes(&Draft::from_board(&made.board, style, arguments.cell_size, cave.seed)?.save(folder, overrides)?);
        written.push(folder.join("world.toml"));
    }
    file.map(StagedFile::publish).transpose()?;

    let print_board = || (written.is_empty() && !arguments.json).then(|| made.board.to_text());
    let (measures, text) = rayon::join(|| made.board.measures(), print_board);
    report(&made, &measures);
    if arguments.json {
        let Made { probability, threshold, iterations, cut_off, .. } = made;
        let cut_off: Vec<_> = cut_off
            .iter()
            .map(|own| json!({ "column": own.first.x, "row": own.first.y, "cells": own.cells }))
            .collect();
        let cave::Measures { fill, regions, openness } = measures;
        let report = json!({
            "seed": cave.seed, "probability": probability, "threshold": threshold, "iterations": iterations,
            "fill": fill, "regions": regions, "openness": openness, "cut_off": cut_off,
        });
        return Ok(writeln!(out, "{report}")?);
    }
    out.write_all(text.unwrap_or_default().as_bytes())?;
    Ok(written.iter().try_for_each(|path| writeln!(out, "{}", path.display()))?)
}

impl Cave {
    fn settings(&self) -> cave::Cave {
        let named = [cave::Neighbourhood::Moore, cave::Neighbourhood::Neumann][self.neighbourhood as usize];
        let is_random = !(self.keep && (self.threshold.is_some() || self.iterations == Some(0)));
        cave::Cave {
            seed: if is_random { self.seed.or_fresh() } else { self.seed.seed.unwrap_or(0) },
            neighbourhood: self.weights.map_or(named, cave::Neighbourhood::Custom),
            self_weight: self.self_weight,
            start: if self.keep { Start::Keep } else { self.probability.map_or(Start::Random, Start::Probability) },
            threshold: self.threshold,
            iterations: self.iterations,
            fill: self.fill,
            tunnels: !self.no_tunnels,
        }
    }
}

fn report(made: &Made, cave::Measures { fill, regions, openness }: &cave::Measures) {
    const LISTED: usize = 10;
    for cave::Region { first, cells } in made.cut_off.iter().take(LISTED) {
        let [column, row] = first.to_array();
        say(format_args!(
            "note: a region cannot be joined, since locked rock shuts it in: {cells} cells, from column {column}, row {row}"
        ));
    }
    if made.cut_off.len() > LISTED {
        say(format_args!("note: {} more cannot be joined; `--json` lists them all", made.cut_off.len() - LISTED));
    }
    let start = made.probability.map_or(String::new(), |probability| format!("probability {probability:.3}, "));
    let threshold = crate::words::rounded(made.threshold, 100.0);
    say(format_args!(
        "{start}threshold {threshold}, iterations {}: fill {fill:.3}, regions {regions}, openness {openness:.2}",
        made.iterations
    ));
}

fn read(path: &Path) -> Result<Board, Error> {
    if path != Path::new("-") {
        return Board::decode(&landwright::read_file(path, Board::MAX_FILE_BYTES).map_err(Error::io(path))?)
            .map_err(Error::mapgen(path));
    }
    let mut bytes = Vec::new();
    std::io::stdin().take(Board::MAX_FILE_BYTES).read_to_end(&mut bytes).map_err(Error::io(INPUT.as_ref()))?;
    Board::decode(&bytes).map_err(Error::mapgen(INPUT.as_ref()))
}

fn stage(board: &Board, path: &Path) -> Result<StagedFile, Error> {
    let bytes = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        _ if path.is_dir() => return Err(Error::refused(path, "it is a folder; `--world DIR` makes a world")),
        "png" => board.to_picture(PictureFormat::Png),
        "bmp" => board.to_picture(PictureFormat::Bmp),
        "jpg" | "jpeg" | "gif" | "tif" | "tiff" | "webp" | "cells" | "csv" | "toml" | "json" | "glb" => {
            return Err(Error::refused(
                path,
                "that is the name of another kind of file; a board is a .txt, a .png or a .bmp",
            ));
        }
        _ => board.to_text().into(),
    };
    StagedFile::write(path, |file| file.write_all(&bytes))
}

fn weights(text: &str) -> Result<[[i8; 5]; 5], &'static str> {
    let fields = text.split([',', ';', '/', ' ']).filter(|field| !field.is_empty());
    let numbers: Option<Vec<i8>> = fields.map(|field| field.parse().ok()).collect();
    let numbers = numbers
        .filter(|numbers| [9, 25].contains(&numbers.len()))
        .ok_or("expected 9 or 25 whole numbers from -128 to 127")?;
    let (side, mut weights) = (numbers.len().isqrt(), [[0; 5]; 5]);
    let inset = (5 - side) / 2;
    weights[inset..]
        .iter_mut()
        .zip(numbers.chunks(side))
        .for_each(|(row, own)| row[inset..][..side].copy_from_slice(own));
    Ok(weights)
}
