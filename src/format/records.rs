//! The framing: a tag, a length, and that many bytes. An option is a record at the end of another.

use super::values::Value;
use super::{Tag, tag};
use crate::base::error::{Error, Result, ensure, error, try_reserve};

/// Bytes that are yet to be read.
pub(super) struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let left = self.0.len();
        let taken = self.0.split_off(..count);
        taken.ok_or_else(|| {
            error!(InvalidData, "it is cut short: {count} bytes are needed, and {left} are left")
        })
    }

    pub fn get<T: Value>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// A count and that many values. Nothing is allocated for values that are not there.
    pub fn array<T: Value>(&mut self) -> Result<Vec<T>> {
        let count = self.get::<u32>()? as usize;
        let mut elements = Self(self.bytes(count.saturating_mul(T::SIZE))?);
        let mut values = Vec::new();
        try_reserve(&mut values, count, "an array")?;
        for _ in 0..count {
            values.push(elements.get()?);
        }
        Ok(values)
    }

    /// The tag of the next record.
    pub fn peek(&self) -> Option<Tag> {
        self.0.first_chunk().copied()
    }

    /// Reads the next record. `read` must consume all of its content.
    pub fn record<T>(&mut self, read: impl FnOnce(Tag, &mut Self) -> Result<T>) -> Result<T> {
        let tag = self.get::<u32>()?.to_le_bytes();
        let length = self.get::<u32>()? as usize;
        let mut content = Self(self.bytes(length)?);
        let value = read(tag, &mut content)?;
        if let Some(tag) = content.peek() {
            return Err(unexpected(tag, "option"));
        }
        ensure!(content.0.is_empty(), InvalidData, "it has {} bytes too many", content.0.len());
        Ok(value)
    }

    /// Reads an option, if it comes next.
    pub fn option_with<T>(
        &mut self,
        tag: Tag,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        (self.peek() == Some(tag)).then(|| self.record(|_, content| read(content))).transpose()
    }

    /// An option that holds one value.
    pub fn option<T: Value>(&mut self, tag: Tag, default: T) -> Result<T> {
        Ok(self.option_with(tag, Self::get)?.unwrap_or(default))
    }

    /// Whether an option without fields comes next.
    pub fn flag(&mut self, tag: Tag) -> Result<bool> {
        Ok(self.option_with(tag, |_| Ok(()))?.is_some())
    }
}

/// Refuses a record or an option, as skipping it would draw a wrong picture.
pub(super) fn unexpected(tag: Tag, kind: &str) -> Error {
    let name = tag.escape_ascii();
    match tag::ALL.contains(&tag) {
        true => error!(InvalidData, "the {kind} \"{name}\" is repeated or out of place"),
        false => error!(InvalidData, "unknown {kind} \"{name}\": it is damaged, or needs a later Touchup"),
    }
}

/// Bytes that have been written.
#[derive(Default)]
pub(super) struct Output(pub Vec<u8>);

impl Output {
    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        self.reserve(bytes.len())?;
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    pub fn put(&mut self, value: impl Value) -> Result<()> {
        self.values(&[value])
    }

    /// A count and that many values.
    pub fn array(&mut self, values: &[impl Value]) -> Result<()> {
        self.put(narrow(values.len())?)?;
        self.values(values)
    }

    pub fn record(&mut self, tag: Tag, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.bytes(&tag)?;
        self.put(0u32)?;
        let start = self.0.len();
        write(self)?;
        let length = narrow(self.0.len() - start)?;
        self.0[start - u32::SIZE..start].copy_from_slice(&length.to_le_bytes());
        Ok(())
    }

    /// An option that holds one value, unless that is its default.
    pub fn option<T: Value + PartialEq>(&mut self, tag: Tag, value: T, default: T) -> Result<()> {
        self.optional(tag, (value != default).then_some(value))
    }

    pub fn optional(&mut self, tag: Tag, value: Option<impl Value>) -> Result<()> {
        value.map_or(Ok(()), |value| self.record(tag, |out| out.put(value)))
    }

    /// An option without fields.
    pub fn flag(&mut self, tag: Tag, is_set: bool) -> Result<()> {
        if is_set { self.record(tag, |_| Ok(())) } else { Ok(()) }
    }

    /// Values without their count.
    pub fn values<T: Value>(&mut self, values: &[T]) -> Result<()> {
        self.reserve(values.len().saturating_mul(T::SIZE))?;
        for value in values.iter() {
            value.write(&mut self.0);
        }
        Ok(())
    }

    fn reserve(&mut self, more: usize) -> Result<()> {
        try_reserve(&mut self.0, more, "the encoded scene")
    }
}

fn narrow(size: usize) -> Result<u32> {
    let too_large =
        |_| error!(LimitExceeded, "a path, a mesh or a font is too large to encode; the limit is 4 GiB each");
    u32::try_from(size).map_err(too_large)
}
