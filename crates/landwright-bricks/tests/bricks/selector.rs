use landwright_bricks::{Brush, Selector};

use crate::{blank, kit, paint};

fn names(expression: &str) -> String {
    let kit = kit();
    let ids = Selector::parse(expression, &kit).unwrap().matches(&kit);
    ids.into_iter().map(|id| kit.brick(id).name.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn not_binds_before_and_and_and_before_or() {
    assert_eq!(names("set = top and (wet or not generic)"), "top top1 top2 hamlet");
    assert_eq!(names("village or set = fen and wet"), "fen1 fen2 hamlet town");
    assert_eq!(names("NOT Size=1x1"), "town");
    assert_eq!(names("climate == 'cold' and set != pit and not (name = fen1 or set=\"field\" or set = top)"), "fen2");
    assert_eq!(names("transition = top-field and refined").split(' ').count(), 11);
}

#[test]
fn a_fault_is_named_with_its_place() {
    for (expression, cause) in [
        ("generic and vilage", "character 13: unknown tag `vilage`; did you mean `village`?"),
        ("set = feild", "character 7: unknown set `feild`; did you mean `field`?"),
        ("colour = red", "character 1: unknown key `colour`"),
        ("top", "A set is `set = top`"),
        ("(wet or generic", "character 16: expected `)`"),
        ("wet generic", "character 5: expected `and` or `or`"),
        ("wet and", "character 8: expected a tag"),
        ("", "character 1: expected a tag"),
        (&"(".repeat(100_000), "nested over 64 deep"),
    ] {
        let message = Selector::parse(expression, &kit()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_filter_that_matches_nothing_of_the_set_is_refused() {
    let brush = Brush { filter: Some("village".into()), ..Brush::default() };
    let message = blank(0.0).apply(&paint("field", [0, 0, 1, 1], brush)).unwrap_err().to_string();
    assert_eq!(message, "`village` matches nothing among the one-cell bricks of set `field`; larger ones are placed");
}
