//! A player runs across an endless world for five seconds.
//!
//! `cargo run --release -p landwright --example game_loop`

use std::collections::HashMap;
use std::time::Duration;

use landwright::stream::{Content, Event, PieceId, Streamer, Viewer};
use landwright::{DVec3, Error, Example};

/// Where a game would keep its GPU buffers and physics shapes.
struct Uploaded {
    triangles: usize,
    is_shown: bool,
}

fn main() -> Result<(), Error> {
    let mut streamer = Streamer::new(Example::Endless.draft().open(&[])?)?;
    let mut scene = HashMap::<PieceId, Uploaded>::new();
    let mut player = DVec3::ZERO;

    for frame in 1..=300 {
        if streamer.has_collision(player, 1.0) {
            player.x += 0.5;
        }
        // Queries need nothing to be loaded.
        player.y = streamer.world().height(player.x, player.z).unwrap_or(0.0);

        streamer.update(&[Viewer::at(player)]);
        // What is left over waits for the next frame.
        for _ in 0..400 {
            match streamer.poll() {
                Some(Event::Prepare(piece)) => {
                    let triangles = match &piece.content {
                        Content::Ground(ground) => ground.mesh().triangles.len(),
                        _ => 0,
                    };
                    scene.insert(piece.id, Uploaded { triangles, is_shown: false });
                    streamer.acknowledge(piece.id);
                }
                Some(Event::Commit { show, hide }) => {
                    for (id, is_shown) in show.iter().map(|id| (id, true)).chain(hide.iter().map(|id| (id, false))) {
                        scene.entry(*id).and_modify(|piece| piece.is_shown = is_shown);
                    }
                }
                Some(Event::Drop(id)) => drop(scene.remove(&id)),
                Some(Event::Problem(problem)) => eprintln!("{problem}"),
                None => break,
            }
        }

        if frame % 30 == 0 {
            let triangles: usize = scene.values().filter(|piece| piece.is_shown).map(|piece| piece.triangles).sum();
            println!("frame {frame:3}: at {player:.1}, {triangles} triangles, {} MB", streamer.status().bytes >> 20);
        }
        std::thread::sleep(Duration::from_millis(16));
    }
    Ok(())
}
