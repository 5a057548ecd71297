//! Typed numbers in a directive, such as `u32 1 0xff f32 0.5*4`.

use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

/// The error allowed in a float result, relative to the larger of the value and 1.
const TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy, PartialEq)]
enum Number {
    Int { bytes: usize, signed: bool },
    F32,
    F64,
}

const NUMBERS: [(&str, Number); 8] = [
    ("i16", Number::Int { bytes: 2, signed: true }),
    ("u16", Number::Int { bytes: 2, signed: false }),
    ("i32", Number::Int { bytes: 4, signed: true }),
    ("u32", Number::Int { bytes: 4, signed: false }),
    ("i64", Number::Int { bytes: 8, signed: true }),
    ("u64", Number::Int { bytes: 8, signed: false }),
    ("f32", Number::F32),
    ("f64", Number::F64),
];

impl Number {
    fn size(self) -> usize {
        match self {
            Number::Int { bytes, .. } => bytes,
            Number::F32 => 4,
            Number::F64 => 8,
        }
    }

    fn encode(self, text: &str) -> Result<u64> {
        Ok(match (self, text.strip_prefix("0x")) {
            (_, Some(hex)) => u64::from_str_radix(hex, 16)?,
            (Number::Int { bytes, .. }, None) => text.parse::<i128>()? as u64 & (u64::MAX >> (64 - 8 * bytes)),
            (Number::F32, None) => text.parse::<f32>()?.to_bits().into(),
            (Number::F64, None) => text.parse::<f64>()?.to_bits(),
        })
    }

    fn as_float(self, bits: u64) -> Option<f64> {
        match self {
            Number::Int { .. } => None,
            Number::F32 => Some(f32::from_bits(bits as u32).into()),
            Number::F64 => Some(f64::from_bits(bits)),
        }
    }

    fn show(self, bits: u64) -> String {
        let spare = 64 - 8 * self.size();
        match self {
            Number::Int { signed: true, .. } => ((bits << spare) as i64 >> spare).to_string(),
            Number::Int { signed: false, .. } => bits.to_string(),
            Number::F32 => f32::from_bits(bits as u32).to_string(),
            Number::F64 => f64::from_bits(bits).to_string(),
        }
    }

    fn agree(self, expected: u64, actual: u64) -> bool {
        let Some((a, b)) = self.as_float(expected).zip(self.as_float(actual)) else { return expected == actual };
        a == b || (a.is_nan() && b.is_nan()) || (a.is_finite() && (a - b).abs() <= TOLERANCE * a.abs().max(1.0))
    }
}

/// Tightly packed numbers; `None` stands for `_`, which is any value.
#[derive(Default)]
pub struct Values(Vec<(Number, Option<u64>)>);

impl FromStr for Values {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Values> {
        let mut values = Vec::new();
        let mut current = None;
        for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
            if let Some(&(_, number)) = NUMBERS.iter().find(|(name, _)| *name == word) {
                current = Some(number);
                continue;
            }
            let number = current.context("values start with a type, such as u32")?;
            let (value, repeats) = word.split_once('*').unwrap_or((word, "1"));
            let bits = (value != "_").then(|| number.encode(value)).transpose().with_context(|| format!("`{word}`"))?;
            values.extend(std::iter::repeat_n((number, bits), repeats.parse()?));
        }
        Ok(Values(values))
    }
}

impl Values {
    /// The values as memory holds them, with zero for `_`.
    pub fn bytes(&self) -> Vec<u8> {
        self.0
            .iter()
            .flat_map(|(number, bits)| bits.unwrap_or(0).to_le_bytes().into_iter().take(number.size()))
            .collect()
    }

    /// Checks that `memory` starts with these values.
    pub fn compare(&self, mut memory: &[u8]) -> Result<()> {
        let mut shown = Vec::new();
        let mut all_agree = true;
        for &(number, expected) in &self.0 {
            let Some(bytes) = memory.split_off(..number.size()) else { bail!("the buffer is shorter than expected") };
            let actual = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            shown.push(number.show(actual));
            if let Some(expected) = expected.filter(|&expected| !number.agree(expected, actual)) {
                shown.push(format!("(not {})", number.show(expected)));
                all_agree = false;
            }
        }
        ensure!(all_agree, "it holds {}", shown.join(" "));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_shown_in_place() {
        let memory = "i32 -1 7 f32 0.5*2".parse::<Values>().unwrap().bytes();
        assert!("i32 -1 _ f32 0.50001 0.5".parse::<Values>().unwrap().compare(&memory).is_ok());
        let error = "i32 -2 7 f32 0.6".parse::<Values>().unwrap().compare(&memory).unwrap_err();
        assert_eq!(error.to_string(), "it holds -1 (not -2) 7 0.5 (not 0.6)");
    }
}
