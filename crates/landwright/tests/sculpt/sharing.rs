//! Servers and their clients.

use landwright::sculpt::{Command, Sculptor};
use landwright::{Rect, World};

use crate::{Random, dig, hills, sphere};

fn is_equal_near_origin(a: &World, b: &World) -> bool {
    [[0, 0], [-1, -1]]
        .into_iter()
        .all(|index| (0..4).all(|level| a.mesh_column(index, level) == b.mesh_column(index, level)))
}

#[test]
fn clients_that_follow_commands_or_join_late_get_the_servers_ground() {
    let (mut random, [mut server, mut client, mut late]) = (Random(7), [hills(), hills(), hills()]);
    let [mut at_server, mut at_client, mut at_late] = [&mut server, &mut client, &mut late].map(Sculptor::in_memory);
    at_server.apply(&mut server, &dig(sphere([9000.0, 0.0, 0.0], 30.0))).unwrap();
    at_late.apply(&mut late, &dig(sphere([5.0, 0.0, 5.0], 9.0))).unwrap();
    at_late.apply(&mut late, &dig(sphere([-700.0, 0.0, 0.0], 20.0))).unwrap();
    let own_crater = late.height(-700.0, 0.0);
    for step in 0..40 {
        let command = if step % 7 == 6 { Command::Undo } else { random.brush() };
        at_server.apply(&mut server, &command).unwrap();
        let received: Command = serde_json::from_str(&serde_json::to_string(&command).unwrap()).unwrap();
        at_client.apply(&mut client, &received).unwrap();
        if step == 21 {
            let bytes = at_server.region(Rect::from_corners([-400.0, -400.0, 400.0, 400.0])).unwrap();
            assert!(bytes.len() < at_server.region(Rect::ALL).unwrap().len());
            at_late.take_region(&mut late, &bytes).unwrap();
        } else if step > 21 {
            at_late.apply(&mut late, &received).unwrap();
        }
    }
    assert!(
        is_equal_near_origin(&server, &client)
            && is_equal_near_origin(&server, &late)
            && !is_equal_near_origin(&server, &hills())
    );
    assert_eq!((late.height(-700.0, 0.0), late.height(9000.0, 0.0)), (own_crater, hills().height(9000.0, 0.0)));
}

#[test]
fn a_region_that_is_cut_short_or_altered_is_refused() {
    let [mut server, mut client] = [hills(), hills()];
    let (mut at_server, mut at_client) = (Sculptor::in_memory(&mut server), Sculptor::in_memory(&mut client));
    at_server.apply(&mut server, &dig(sphere([20.0, 20.0, 20.0], 0.6))).unwrap();
    let bytes = at_server.region(Rect::ALL).unwrap();
    for at in 0..bytes.len() {
        let mut altered = bytes.clone();
        altered[at] ^= 0x40;
        assert!(
            at_client.take_region(&mut client, &bytes[..at]).is_err()
                && at_client.take_region(&mut client, &altered).is_err()
        );
    }
    assert_eq!(client.verify_sculpting().unwrap(), 0);
    let error = Sculptor::in_memory_with_spacing(&mut client, 2.0).take_region(&mut client, &bytes).err().unwrap();
    assert!(error.to_string().contains("a lattice of 1 m"), "{error}");
}
