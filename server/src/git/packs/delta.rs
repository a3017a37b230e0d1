//! Makes an object out of its base and a delta, in the format that `gitformat-pack(5)` describes.
//!
//! A delta starts with the sizes of the base and of the result. Each instruction after them either
//! copies a range of the base, or inserts the bytes that follow it.

use anyhow::{Context, Result, bail, ensure};

use super::object::MAX_OBJECT_BYTES;

/// In a size, this bit says that another byte follows. In an instruction, it says to copy.
const HIGH_BIT: u8 = 0x80;
/// What a copy with a length of zero stands for.
const DEFAULT_COPY_BYTES: usize = 0x10000;

pub(super) fn apply(base: &[u8], delta: &[u8]) -> Result<Vec<u8>> {
    let mut reader = DeltaReader { rest: delta };
    ensure!(reader.size()? == base.len(), "a delta is for another base");
    let size = reader.size()?;
    ensure!(size <= MAX_OBJECT_BYTES, "it is large");

    let mut result = Vec::with_capacity(size);
    while !reader.rest.is_empty() {
        let piece = reader.piece(base)?;
        ensure!(result.len() + piece.len() <= size, "a delta makes too much");
        result.extend_from_slice(piece);
    }
    ensure!(result.len() == size, "a delta makes too little");
    Ok(result)
}

struct DeltaReader<'a> {
    rest: &'a [u8],
}

impl<'a> DeltaReader<'a> {
    /// A number with seven bits to a byte, the lowest first.
    fn size(&mut self) -> Result<usize> {
        let mut size = 0;
        for shift in [0, 7, 14, 21] {
            let byte = self.byte()?;
            size |= usize::from(byte & !HIGH_BIT) << shift;
            if byte & HIGH_BIT == 0 {
                return Ok(size);
            }
        }
        bail!("it is large")
    }

    /// The bytes that the next instruction adds to the result.
    fn piece(&mut self, base: &'a [u8]) -> Result<&'a [u8]> {
        let instruction = self.byte()?;
        ensure!(instruction != 0, "a delta has an unknown instruction");
        if instruction & HIGH_BIT == 0 {
            let inserted = self.rest.split_off(..usize::from(instruction));
            return inserted.context("a delta is cut short");
        }
        let start = self.sparse_number(instruction & 0b1111)?;
        let length = match self.sparse_number((instruction >> 4) & 0b111)? {
            0 => DEFAULT_COPY_BYTES,
            length => length,
        };
        base.get(start..start.saturating_add(length))
            .context("a delta copies from outside its base")
    }

    /// A number of which only some bytes are written. Each bit of `written` stands for one.
    fn sparse_number(&mut self, written: u8) -> Result<usize> {
        let mut number = 0;
        for index in 0..4 {
            if written & (1 << index) != 0 {
                number |= usize::from(self.byte()?) << (8 * index);
            }
        }
        Ok(number)
    }

    fn byte(&mut self) -> Result<u8> {
        let byte = self.rest.split_off_first();
        byte.copied().context("a delta is cut short")
    }
}
