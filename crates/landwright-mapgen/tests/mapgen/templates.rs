use landwright_mapgen::strategy::{ObjectKind, Role, Strategy, StrategyMap, Template, Way};

use crate::strategy::assert_sound;
use crate::{data, table};

fn text(zones: &str, connections: &str) -> String {
    format!(
        "{{ Duel: {{ minSize: 'm', maxSize: '108x108x2', players: '2', // comments, bare keys and last commas
            zones: {{ '1': {{ type: 'playerStart', size: 10, owner: 1, mines: {{ wood: 1, 'mod:gold': 2 }}, treasure: [{{ min: 400, max: 4500, density: 8 }}] }},
                      '2': {{ type: 'playerStart', size: 10, owner: 2, minesLikeZone: 1, treasureLikeZone: 1 }}, {zones} }},
            'connections#override': [{connections}] }} }}"
    )
}

fn link(a: u32, b: u32, more: &str) -> String {
    format!("{{ a: '{a}', b: '{b}', {more} }},")
}

fn plain_zones(numbers: std::ops::RangeInclusive<u32>) -> String {
    numbers.map(|number| format!("'{number}': {{ type: 'treasure', size: 10, minesLikeZone: 2 }},")).collect()
}

fn generate(template: &Template, players: usize, seed: u64) -> StrategyMap {
    let strategy = Strategy { players, seed, template: Some(template.clone()), ..Strategy::default() };
    let map = strategy.generate().unwrap_or_else(|error| panic!("{}: {error}", template.name));
    assert_sound(&map);
    map
}

fn map_of(zones: &str, connections: &str) -> StrategyMap {
    generate(&Template::read_all(&text(zones, connections)).unwrap()[0], 2, 1)
}

#[test]
fn each_kind_of_connection_and_zone_is_kept() {
    let zones = plain_zones(3..=4) + "'5': { type: 'sealed', size: 6 } '6': { type: 'junction', size: 8 }";
    let links = [
        (1, 3, "guard: 9000"),
        (1, 3, "guard: 9000"),
        (2, 3, "type: 'wide', guard: 9000"),
        (3, 4, "type: 'forcePortal'"),
        (4, 4, ""),
        (1, 2, "type: 'repulsive'"),
        (3, 5, ""),
    ];
    let map = map_of(&zones, &links.map(|(a, b, more)| link(a, b, more)).concat());
    let passages: Vec<_> = map.passages.iter().map(|passage| (passage.way, passage.guard)).collect();
    assert_eq!(
        passages,
        [(Way::Gate, 9500), (Way::Gate, 9500), (Way::Wide, 0), (Way::Portal, 0), (Way::Portal, 0), (Way::Portal, 0)]
    );
    let notes = ["a comma is missing before line 3", "sealed zones: 1", "leaves apart: 1"];
    assert!(
        map.notes.len() >= 3 && map.notes.iter().zip(notes).all(|(note, part)| note.contains(part)),
        "{:?}",
        map.notes
    );
    assert_eq!((map.zones[4].role, map.zones[4].open_tiles), (Role::Sealed, 0));
    assert_eq!(map.objects.iter().filter(|object| object.resource.as_deref() == Some("gold")).count(), 8);
    assert_eq!(map.tiles.size().x, 72);
}

#[test]
fn only_a_passage_that_must_cross_another_becomes_a_portal() {
    let all_joined = |count: u32| (1..=count).flat_map(|a| (1..a).map(move |b| link(a, b, ""))).collect::<String>();
    assert_eq!(map_of(&plain_zones(3..=4), &all_joined(4)).measures().portals, 0);
    assert_eq!(map_of(&plain_zones(3..=5), &all_joined(5)).measures().portals, 1);
}

#[test]
fn a_graph_that_is_too_tight_to_draw_still_gives_a_map() {
    let nested = (1..=24).flat_map(|a| (a + 1..=(a + 3).min(24)).map(move |b| link(a, b, ""))).collect::<String>();
    let text = text(&plain_zones(3..=24), &nested).replace("'m'", "'xl'");
    assert_eq!(generate(&Template::read_all(&text).unwrap()[0], 2, 1).passages.len(), 66);
}

#[test]
fn a_wrong_template_is_refused_with_its_place() {
    for (text, cause) in [
        (text("", &link(1, 7, "")), "`Duel` > connections > item 1 > b: there is no zone `7`"),
        (
            text("'3': { minesLikeZone: 4 }, '4': { minesLikeZone: 3 }", ""),
            "zones > 3 > minesLikeZone: these links go round in a circle",
        ),
        (text("zoneA: {}", ""), "zoneA: a zone's name must be a whole number"),
        (text("'3': { size: 'big' }", ""), "3 > size: expected a number"),
        (text("", "").replace("'m'", "'huge'"), "minSize: expected s, m, l"),
        (text("", "").replace("players", "payers"), "`players` is missing"),
        (text("'3': {} }}}]", ""), "line 3"),
        (text("'3': { mines: { wood: 60, ore: 60 } }", ""), "a zone has 100 mines at most"),
        ("{}".into(), "it has no template"),
        ("[".repeat(100_000), "nested over 64 deep"),
    ] {
        let error = Template::read_all(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let template = Template::read_all(&text(&plain_zones(3..=9), "")).unwrap().pop();
    let refusal = |players, size| {
        Strategy { players, size, template: template.clone(), ..Strategy::default() }
            .generate()
            .unwrap_err()
            .to_string()
    };
    assert_eq!(refusal(3, None), "`Duel` is not for 3 players; it allows 2");
    assert!(refusal(2, Some(30)).starts_with("the 9 zones of `Duel` need a size of"));
}

#[test]
#[ignore = "needs LANDWRIGHT_DATA"]
fn real_templates_have_their_known_counts_and_generate() {
    let rows = table("templates/expected_counts.csv");
    assert_eq!(rows.len(), 14);
    for row in rows {
        let all = Template::read_all(&std::fs::read_to_string(data("templates").join(&row[0])).unwrap()).unwrap();
        let template = all.iter().find(|template| template.name == row[1]).unwrap();
        let (zones, links, players) = (template.zones(), template.links(), template.players());
        let counts = [
            zones.len(),
            links.len(),
            zones.iter().map(|zone| zone.size as usize).sum(),
            links.iter().map(|link| link.guard as usize).sum(),
            zones.iter().map(|zone| zone.mines.len()).sum(),
            zones.iter().map(|zone| zone.treasure.len()).sum(),
        ];
        assert_eq!(counts.map(|count| count.to_string()), row[5..], "{row:?}");
        let tiles = |code: &str| {
            let step = ["s", "m", "l", "xl", "h", "xh", "g"]
                .iter()
                .position(|own| *own == code.trim_end_matches("+u"))
                .unwrap();
            (36 * (step as u32 + 1)).pow(2) * (1 + u32::from(code.ends_with("+u")))
        };
        assert_eq!(template.tiles(), tiles(&row[3])..=tiles(&row[4]));
        let ends = [players[0], players[players.len() - 1]];
        assert_eq!(if ends[0] == ends[1] { ends[0].to_string() } else { format!("{}-{}", ends[0], ends[1]) }, row[2]);

        for map in (0..6).map(|seed| generate(template, ends[seed as usize % 2], seed)) {
            assert_eq!((map.passages.len(), map.measures().mines), (links.len(), counts[4]));
            // Diamond alone is not planar.
            let loops = links.iter().filter(|link| link.zones[0] == link.zones[1]).count();
            assert_eq!(map.measures().portals, if row[1] == "Diamond" { 4 } else { loops }, "{row:?}");
            assert!(map.objects.iter().any(|object| object.kind == ObjectKind::Treasure));
            assert!(
                map.objects.iter().all(|mine| mine.resource.as_deref() != Some("gold") || mine.value == Some(7000))
            );
        }
    }
}
