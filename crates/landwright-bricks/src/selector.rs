//! Expressions that choose bricks, such as `set = plateau and (generic or not village)`.
//!
//! ```text
//! any   = all {"or" all}
//! all   = one {"and" one}
//! one   = "not" one | "(" any ")" | WORD [("=" | "!=") WORD]
//! ```

use std::iter::Peekable;

use landwright_formats::text::{excerpt, unknown};

use crate::{Brick, BrickId, Kit};

/// Keeps a long chain of brackets from overflowing the stack.
const MAX_DEPTH: usize = 64;

/// A checked expression.
#[derive(Clone, Debug)]
pub struct Selector(Test);

/// Why an expression cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("in `{expression}`, at character {character}: {cause}")]
pub struct SelectorError {
    expression: String,
    character: usize,
    cause: String,
}

#[derive(Clone, Debug)]
enum Test {
    Any(Vec<Test>),
    All(Vec<Test>),
    Not(Box<Test>),
    /// One of a brick's [`facts`].
    Has(String),
}

/// What can be asked of a brick.
fn facts(kit: &Kit, brick: &Brick) -> impl Iterator<Item = String> {
    let size = brick.footprint.size;
    let own = [
        format!("name={}", brick.name),
        match brick.transition {
            Some((sets, _)) => format!("transition={}", kit.pair_name(sets)),
            None => format!("set={}", kit.set(brick.set).name),
        },
        format!("size={}x{}", size.x, size.y),
    ];
    own.into_iter().map(|fact| fact.to_lowercase()).chain(brick.tags.iter().cloned())
}

impl Selector {
    /// Reads an expression, in any letter case. Every tag, key and value in it must be in the kit.
    pub fn parse(expression: &str, kit: &Kit) -> Result<Self, SelectorError> {
        let mut known: Vec<_> = kit.bricks().iter().flat_map(|brick| facts(kit, brick)).collect();
        known.sort();
        known.dedup();
        let mut parser = Parser { tokens: tokens(expression).into_iter().peekable(), known };
        let test = parser.any(0).and_then(|test| match parser.tokens.next() {
            Some((at, token)) => Err((Some(at), format!("expected `and` or `or`, and found `{}`", excerpt(&token)))),
            None => Ok(test),
        });
        test.map(Self).map_err(|(at, cause)| SelectorError {
            expression: expression.chars().take(200).collect(),
            character: at.unwrap_or(expression.chars().count()) + 1,
            cause,
        })
    }

    /// The bricks that it matches.
    pub fn matches(&self, kit: &Kit) -> Vec<BrickId> {
        let holds = |brick: &Brick| self.0.holds(&facts(kit, brick).collect::<Vec<_>>());
        (0..).zip(kit.bricks()).filter(|(_, brick)| holds(brick)).map(|(id, _)| id).collect()
    }
}

impl Test {
    fn holds(&self, facts: &[String]) -> bool {
        match self {
            Self::Any(tests) => tests.iter().any(|test| test.holds(facts)),
            Self::All(tests) => tests.iter().all(|test| test.holds(facts)),
            Self::Not(test) => !test.holds(facts),
            Self::Has(fact) => facts.contains(fact),
        }
    }
}

/// Signs, words and quoted texts in lower case, each with the character that it starts at.
/// A quoted text keeps its opening quote, so that it is never taken for a sign.
fn tokens(expression: &str) -> Vec<(usize, String)> {
    let (mut characters, mut tokens) = (expression.chars().enumerate().peekable(), Vec::new());
    let is_wordy = |c: char| !c.is_whitespace() && !"()=!\"'".contains(c);
    while let Some((at, first)) = characters.find(|(_, c)| !c.is_whitespace()) {
        let token: String = match first {
            '"' | '\'' => {
                ['"'].into_iter().chain(characters.by_ref().map(|(_, c)| c).take_while(|c| *c != first)).collect()
            }
            '=' | '!' => match (first, characters.next_if(|(_, c)| *c == '=')) {
                ('!', Some(_)) => "!=".into(),
                _ => first.into(),
            },
            '(' | ')' => first.into(),
            _ => [first]
                .into_iter()
                .chain(std::iter::from_fn(|| Some(characters.next_if(|(_, c)| is_wordy(*c))?.1)))
                .collect(),
        };
        tokens.push((at, token.to_lowercase()));
    }
    tokens
}

/// The character at fault, or `None` for the end, and the cause.
type Fault = (Option<usize>, String);

struct Parser {
    tokens: Peekable<std::vec::IntoIter<(usize, String)>>,
    known: Vec<String>,
}

impl Parser {
    fn any(&mut self, depth: usize) -> Result<Test, Fault> {
        self.list("or", |parser| parser.list("and", |parser| parser.one(depth)).map(Test::All)).map(Test::Any)
    }

    fn list(&mut self, joiner: &str, item: impl Fn(&mut Self) -> Result<Test, Fault>) -> Result<Vec<Test>, Fault> {
        let mut tests = vec![item(self)?];
        while self.takes(joiner) {
            tests.push(item(self)?);
        }
        Ok(tests)
    }

    fn one(&mut self, depth: usize) -> Result<Test, Fault> {
        if depth > MAX_DEPTH {
            return Err((self.next_place(), format!("it is nested over {MAX_DEPTH} deep")));
        }
        if self.takes("not") {
            return Ok(Test::Not(self.one(depth + 1)?.into()));
        }
        if self.takes("(") {
            let test = self.any(depth + 1)?;
            return if self.takes(")") { Ok(test) } else { Err((self.next_place(), "expected `)`".into())) };
        }
        let (at, key) = self.word("a tag, `not` or `(`")?;
        let is_negated = self.takes("!=");
        if !is_negated && !self.takes("=") {
            let hint = if self.known.contains(&format!("set={key}")) {
                format!(" A set is `set = {key}`.")
            } else {
                String::new()
            };
            self.check(at, "tag", &key, |fact| Some(fact).filter(|fact| !fact.contains('=')))
                .map_err(|(at, cause)| (at, cause + &hint))?;
            return Ok(Test::Has(key));
        }
        let (value_at, value) = self.word("a value")?;
        self.check(at, "key", &key, |fact| Some(fact.split_once('=')?.0))?;
        self.check(value_at, &key, &value, |fact| fact.strip_prefix(&key)?.strip_prefix('='))?;
        let test = Test::Has(format!("{key}={value}"));
        Ok(if is_negated { Test::Not(test.into()) } else { test })
    }

    /// Refuses a word that is not `part` of any fact.
    fn check(&self, at: usize, what: &str, word: &str, part: impl Fn(&str) -> Option<&str>) -> Result<(), Fault> {
        let mut words: Vec<_> = self.known.iter().filter_map(|fact| part(fact)).collect();
        words.dedup();
        if words.contains(&word) { Ok(()) } else { Err((Some(at), unknown(what, word, &words))) }
    }

    fn word(&mut self, wanted: &str) -> Result<(usize, String), Fault> {
        match self.tokens.next() {
            Some((at, token)) if ["(", ")", "=", "!=", "!", "and", "or"].contains(&&*token) => {
                Err((Some(at), format!("expected {wanted}, and found `{token}`")))
            }
            Some((at, token)) => Ok((at, token.trim_start_matches('"').into())),
            None => Err((None, format!("expected {wanted}"))),
        }
    }

    fn takes(&mut self, sign: &str) -> bool {
        self.tokens.next_if(|(_, token)| token == sign).is_some()
    }

    fn next_place(&mut self) -> Option<usize> {
        self.tokens.peek().map(|(at, _)| *at)
    }
}
