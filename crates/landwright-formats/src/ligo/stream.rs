//! NeL writes one run of values, either as XML elements or as bytes.

use quick_xml::events::Event;

use crate::Error;
use crate::text::{self, excerpt};

pub enum Stream<'a> {
    Binary {
        all: &'a [u8],
        rest: &'a [u8],
    },
    /// The elements that have no children, last first.
    Xml(Vec<Leaf>),
}

pub struct Leaf {
    /// An `S` or `ELM` goes by the name of the nearest element above it that has another.
    pub name: String,
    pub text: String,
    pub line: usize,
}

/// The elements that have no children, in order.
pub fn leaves(bytes: &[u8]) -> Result<Vec<Leaf>, Error> {
    let text = text::decode(bytes);
    let mut reader = quick_xml::Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    let (mut leaves, mut names, mut opened) = (Vec::new(), Vec::<String>::new(), None);
    let (mut line, mut counted) = (1, 0);
    loop {
        let start = reader.buffer_position() as usize;
        line += text.as_bytes()[counted..start].iter().filter(|byte| **byte == b'\n').count();
        counted = start;
        let damaged = |cause: String| Error::Line { line, cause: format!("the XML is damaged: {cause}") };
        match reader.read_event().map_err(|cause| damaged(cause.to_string()))? {
            Event::Start(element) => {
                let own = String::from_utf8_lossy(element.name().as_ref()).into_owned();
                let above = names.last().filter(|_| ["S", "ELM", "VECTOR"].contains(&&*own)).cloned();
                names.push(above.unwrap_or(own));
                opened = Some(reader.buffer_position() as usize);
            }
            Event::End(_) => {
                if let Some((name, opened)) = names.pop().zip(opened.take()) {
                    let own = quick_xml::escape::unescape(&text[opened..start])
                        .map_err(|cause| damaged(cause.to_string()))?;
                    leaves.push(Leaf { name, text: own.trim().into(), line });
                }
            }
            Event::Eof if names.is_empty() => return Ok(leaves),
            Event::Eof => return Err(damaged("it ends too soon".into())),
            _ => {}
        }
    }
}

impl<'a> Stream<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        match text::decode(&bytes[..bytes.len().min(256)]).trim_start().chars().next() {
            None => Err(Error::Empty),
            Some('<') => Ok(Self::Xml(leaves(bytes)?.into_iter().rev().collect())),
            Some(_) => Ok(Self::Binary { all: bytes, rest: bytes }),
        }
    }

    /// An error at the place that has been reached.
    pub fn error(&self, cause: String) -> Error {
        match self {
            Self::Binary { all, rest } => Error::Unusable(format!("byte {}: {cause}", all.len() - rest.len())),
            Self::Xml(leaves) => {
                leaves.last().map_or(Error::Unusable(cause.clone()), |next| Error::Line { line: next.line, cause })
            }
        }
    }

    /// A whole number within `limits`, which takes `BYTES` in a binary file.
    pub fn whole<const BYTES: usize>(
        &mut self,
        name: &str,
        limits: std::ops::RangeInclusive<i64>,
    ) -> Result<i64, Error> {
        let text = match self {
            Self::Binary { .. } => match *self.bytes(BYTES, name)? {
                [a, b, c, d] => i32::from_le_bytes([a, b, c, d]).to_string(),
                ref bytes => bytes[0].to_string(),
            },
            Self::Xml(_) => self.string(name)?,
        };
        let wrong = || {
            self.error(format!(
                "{name} is `{}`, and must be from {} to {}",
                excerpt(&text),
                limits.start(),
                limits.end()
            ))
        };
        text.parse().ok().filter(|whole| limits.contains(whole)).ok_or_else(wrong)
    }

    pub fn string(&mut self, name: &str) -> Result<String, Error> {
        match self {
            Self::Binary { .. } => {
                let length = self.whole::<4>(name, 0..=1024)?;
                Ok(String::from_utf8_lossy(self.bytes(length as usize, name)?).trim().into())
            }
            Self::Xml(leaves) => match leaves.pop_if(|next| next.name == name) {
                Some(leaf) => Ok(leaf.text),
                None => Err(self.error(format!("expected {name}"))),
            },
        }
    }

    fn bytes(&mut self, count: usize, name: &str) -> Result<&'a [u8], Error> {
        let taken = if let Self::Binary { rest, .. } = self { rest.split_off(..count) } else { None };
        taken.ok_or_else(|| self.error(format!("the file ends before {name}")))
    }
}
