//! Writes XML for usvg to read.

use std::fmt::{Display, Write};

use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_SVG_BYTES;

#[derive(Default)]
pub(super) struct Markup {
    pub text: String,
}

impl Markup {
    /// Starts a tag. [`Self::content`] ends it.
    pub fn open(&mut self, name: &str) -> &mut Self {
        self.text.extend(["<", name]);
        self
    }

    pub fn attribute(&mut self, name: &str, value: impl Display) -> &mut Self {
        self.text.extend([" ", name, "=\""]);
        self.escaped(value);
        self.text.push('"');
        self
    }

    /// Ends a start tag. Fails if the document has grown too long.
    pub fn content(&mut self) -> Result<&mut Self> {
        self.text.push('>');
        ensure!(
            self.text.len() <= MAX_SVG_BYTES,
            LimitExceeded,
            "with its styles written out, the SVG is past the limit of {MAX_SVG_BYTES} bytes"
        );
        Ok(self)
    }

    pub fn close(&mut self, name: &str) -> &mut Self {
        self.text.extend(["</", name, ">"]);
        self
    }

    pub fn escaped(&mut self, value: impl Display) -> &mut Self {
        write!(Escaping(&mut self.text), "{value}").expect("a string takes any text");
        self
    }
}

struct Escaping<'a>(&'a mut String);

impl Write for Escaping<'_> {
    fn write_str(&mut self, mut text: &str) -> std::fmt::Result {
        while let Some(at) = text.bytes().position(|byte| byte < b' ' || b"&<>\"".contains(&byte)) {
            self.0.push_str(&text[..at]);
            // CSS's escapes can give control characters, which XML cannot hold.
            match text.as_bytes()[at] {
                byte @ (b'\t' | b'\n' | b'\r' | b' '..) => write!(self.0, "&#{byte};")?,
                _ => self.0.push(' '),
            }
            text = &text[at + 1..];
        }
        self.0.push_str(text);
        Ok(())
    }
}
