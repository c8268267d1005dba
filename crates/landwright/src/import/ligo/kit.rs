//! The files of the kit that stands in for a Ligo map's own.

use std::collections::{BTreeMap, BTreeSet};

use landwright_formats::ligo::{CELL_SIZE, Profile};
use toml_edit::{Key, Value};

use super::Profiles;
use super::layout::{Kind, Layout, StandIn};
use crate::import::look::stand_in_keys;

/// The height of a cliff whose profile was not found.
const ASSUMED_RISE: f64 = 60.0;
/// What the sets look like, commonest first.
const GROUNDS: [&str; 6] = ["grass", "meadow", "heath", "dirt", "forest", "sand"];

/// Each file's path and text, and what had to be assumed.
pub fn files(layout: &Layout, profiles: &Profiles) -> (BTreeMap<String, String>, Vec<String>) {
    let named = layout
        .bricks
        .values()
        .filter_map(|brick| if let Kind::Transition { sets, .. } = &brick.kind { Some(sets.clone()) } else { None });
    let mut pairs: BTreeSet<_> = named.collect();
    let profiled =
        profiles.transitions.keys().filter_map(|pair| pair.split_once('-')).map(|(a, b)| [a, b].map(String::from));
    for [a, b] in profiled.filter(|pair| pair.iter().all(|set| layout.sets.contains(set))) {
        if !pairs.contains(&[b.clone(), a.clone()]) {
            pairs.insert([a, b]);
        }
    }
    let (heights, mut files) = (heights(layout, profiles, &pairs), Files::default());
    let mut header = format!("format = 1\ncell_size = {CELL_SIZE}\n");
    let mut by_use: Vec<_> = layout.sets.iter().collect();
    by_use.sort_by_cached_key(|set| std::cmp::Reverse(layout.corners.values().filter(|own| own == set).count()));
    for (index, set) in by_use.into_iter().enumerate() {
        let keys = stand_in_keys(GROUNDS.get(index).unwrap_or(&""), index);
        header += &format!("\n[materials.{}]\n{keys}\n", Key::new(set));
        let border = edge_of(set, profiles)
            .and_then(border)
            .map_or(String::new(), |own| format!("border = {}\n", Value::from_iter(own)));
        let text = format!(
            "height = {}\n{border}material = {}\n\n[[paint]]\nmaterial = \"rock\"\nmin_slope = 45\n",
            heights[set],
            Value::from(set)
        );
        files.add("sets", set, text);
    }
    files.0.insert("kit/kit.toml".into(), header);

    let mut unprofiled = Vec::new();
    for [a, b] in &pairs {
        let mut text = format!("sets = {}\n", Value::from_iter([a, b]));
        match profiles.transitions.get(&format!("{a}-{b}")) {
            Some(edges) => text += &section(edges),
            None => unprofiled.push(format!("{a}-{b}.ligotrans")),
        }
        files.0.insert(files.free_path("transitions", &format!("{a}-{b}")), text);
    }
    for StandIn { name, kind, count } in
        layout.bricks.values().filter(|brick| !layout.sets.contains(&brick.name.to_lowercase()))
    {
        files.add("bricks", name, stand_in(kind, *count));
    }
    let mut notes = vec![format!(
        "a map holds no geometry, so its {} bricks are bare stand-ins of the same names",
        layout.bricks.len()
    )];
    if !unprofiled.is_empty() {
        notes.push(format!(
            "{} could not be found, so default cliffs stand in (`import --profiles` names them)",
            unprofiled.join(", ")
        ));
    }
    (files.0, notes)
}

#[derive(Default)]
struct Files(BTreeMap<String, String>);

impl Files {
    /// A name that is no safe file name is written in the file.
    fn add(&mut self, folder: &str, name: &str, text: String) {
        let path = self.free_path(folder, name);
        let is_exact = path == format!("kit/{folder}/{name}.toml");
        self.0.insert(path, if is_exact { text } else { format!("name = {}\n{text}", Value::from(name)) });
    }

    fn free_path(&self, folder: &str, name: &str) -> String {
        let safe = |letter: char| {
            if letter.is_ascii_alphanumeric() || letter == '-' { letter.to_ascii_lowercase() } else { '_' }
        };
        let stem: String = name.chars().take(100).map(safe).collect();
        let mut paths = [String::new()]
            .into_iter()
            .chain((2..).map(|number| format!("_{number}")))
            .map(|end| format!("kit/{folder}/{stem}{end}.toml"));
        paths.find(|path| !self.0.contains_key(path)).expect("the numbers do not end")
    }
}

fn stand_in(kind: &Kind, count: usize) -> String {
    match kind {
        Kind::Transition { sets, shape } => {
            format!("transition = {}\nshape = {}\n", Value::from_iter(sets), shape.number())
        }
        Kind::Plain { set, footprint } if footprint.covered.len() > 1 => {
            let row = |row: &[bool]| {
                row.iter().map(|is_covered| if *is_covered { '#' } else { '.' }).chain(['\n']).collect::<String>()
            };
            format!(
                "set = {}\nmask = '''\n{}'''\n",
                Value::from(set),
                footprint.covered.chunks(footprint.size.x as usize).map(row).collect::<String>()
            )
        }
        Kind::Plain { set, .. } => {
            format!("set = {}\n{}", Value::from(set), if count > 2 { "tags = [\"generic\"]\n" } else { "" })
        }
    }
}

fn edge_of<'a>(set: &str, profiles: &'a Profiles) -> Option<&'a Profile> {
    let in_transition =
        |(pair, edges): (&String, &'a [Profile; 4])| Some(&edges[pair.splitn(2, '-').position(|own| own == set)?]);
    profiles.transitions.iter().find_map(in_transition).or(profiles.materials.get(set))
}

/// From the profiles. A set without one lies a cliff above or below a neighbour, or else at 0.
fn heights(layout: &Layout, profiles: &Profiles, pairs: &BTreeSet<[String; 2]>) -> BTreeMap<String, f64> {
    let known = layout.sets.iter().filter_map(|set| Some((set.clone(), rounded(edge_of(set, profiles)?[0][1]))));
    let mut heights: BTreeMap<_, _> = known.collect();
    for _ in 0..layout.sets.len() {
        let beside = pairs.iter().find_map(|[a, b]| match (heights.get(a), heights.get(b)) {
            (Some(low), None) => Some((b, low + ASSUMED_RISE)),
            (None, Some(high)) => Some((a, high - ASSUMED_RISE)),
            _ => None,
        });
        let any = layout.sets.iter().find(|set| !heights.contains_key(*set)).map(|set| (set, 0.0));
        heights.extend(beside.or(any).map(|(set, height)| (set.clone(), height)));
    }
    heights
}

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0 + 0.0
}

/// An edge as evenly spaced heights, unless it is level.
fn border(edge: &Profile) -> Option<Vec<f64>> {
    const STEPS: u32 = 32;
    let height_at = |x: f64| {
        let pair = edge.array_windows().find(|[_, to]| to[0] > x);
        pair.map_or(0.0, |[from, to]| {
            from[1] + (to[1] - from[1]) * ((x - from[0]) / (to[0] - from[0])).clamp(0.0, 1.0) - edge[0][1]
        })
    };
    let heights = (0..=STEPS)
        .map(|step| step.min(STEPS - step))
        .map(|step| if step == 0 { 0.0 } else { height_at(CELL_SIZE * f64::from(step) / f64::from(STEPS)) });
    Some(heights.map(|height| (height * 10.0).round() / 10.0 + 0.0).collect::<Vec<_>>())
        .filter(|own| own.iter().all(|height| height.is_finite()) && own.iter().any(|height| *height != 0.0))
}

/// One section serves both cuts, so this takes the edge that overhangs more, from where it leaves
/// the lower set's height to where it reaches the higher's.
fn section([.., near, far]: &[Profile; 4]) -> String {
    let overhang = |edge: &Profile| edge.array_windows().map(|[from, to]| (from[0] - to[0]).max(0.0)).sum::<f64>();
    let edge = if overhang(far) >= overhang(near) { far } else { near };
    let (first, last) = (edge[0][1], edge[edge.len() - 1][1]);
    if (last - first).abs() < 0.01 {
        return String::new();
    }
    let mut points: Vec<_> = edge.iter().map(|[x, y]| [*x, rounded((y - first) / (last - first))]).collect();
    if last < first {
        points = points.into_iter().rev().map(|[x, share]| [-x, rounded(1.0 - share)]).collect();
    }
    let upper = points.iter().position(|point| point[1] >= 0.5).expect("the last share is 1");
    let start = points[..upper].iter().rposition(|point| point[1] == 0.0).expect("the first share is 0");
    let end = upper + points[upper..].iter().position(|point| point[1] == 1.0).expect("the last share is 1");
    // The middle of the rise goes on the cut.
    let ([x0, share0], [x1, share1]) = (points[upper - 1], points[upper]);
    let middle = x0 + (x1 - x0) * (0.5 - share0) / (share1 - share0);
    let line = |[x, share]: &[f64; 2]| format!("    [{:.1}, {}],\n", x - middle, share.clamp(-4.0, 4.0));
    format!("section = [\n{}]\nroughness = 0.4\n", points[start..=end].iter().map(line).collect::<String>())
}
