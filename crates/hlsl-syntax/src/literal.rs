//! The values of number, character and string tokens.

use std::fmt;

/// A decoded literal.
#[derive(Clone, Debug, PartialEq)]
pub enum LiteralValue {
    /// `true` or `false`.
    Bool(bool),
    /// An integer or a character.
    Int {
        /// The digits' value.
        value: u64,
        /// Whether the suffix has a `u`.
        unsigned: bool,
        /// Whether the suffix has an `l` or `ll`.
        long: bool,
        /// Whether it is written in base ten.
        decimal: bool,
    },
    /// A floating-point number.
    Float(f64, FloatSuffix),
    /// A string, with its escapes replaced.
    String(String),
}

/// What follows a floating-point number's digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    /// Nothing.
    None,
    /// `h`.
    Half,
    /// `f16`.
    Float16,
    /// `f` or `f32`.
    Float,
    /// `l`, `f64`, or glslang's `lf`.
    Double,
}

/// Why a token has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LiteralError {
    /// Its digits or suffix are not valid.
    Malformed,
    /// It needs more than 64 bits.
    TooLarge,
}

impl fmt::Display for LiteralError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => "invalid digit or suffix in a literal",
            Self::TooLarge => "integer literal is too large for any integer type",
        })
    }
}

impl std::error::Error for LiteralError {}

/// Decodes a number token.
pub fn number(text: &str) -> Result<LiteralValue, LiteralError> {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] if text.contains(['p', 'P']) => float(&text[2..], hex_float),
        [b'0', b'x' | b'X', ..] => integer(&text[2..], 16),
        [b'0', b'b' | b'B', ..] => integer(&text[2..], 2),
        bytes if bytes.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E')) => float(text, decimal_float),
        // glslang takes `1f` and `1h` as floats.
        [.., b'f' | b'F' | b'h' | b'H'] => float(text, decimal_float),
        [b'0', b'0'..=b'9', ..] => integer(text, 8),
        _ => integer(text, 10),
    }
}

fn integer(text: &str, radix: u32) -> Result<LiteralValue, LiteralError> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let suffix = &text[digits.len()..];
    let longs = suffix.trim_matches(['u', 'U']);
    let unsigned_marks = suffix.len() - longs.len();
    if unsigned_marks > 1 || !matches!(longs, "" | "l" | "L" | "ll" | "LL") {
        return Err(LiteralError::Malformed);
    }
    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => LiteralError::TooLarge,
        _ => LiteralError::Malformed,
    })?;
    Ok(LiteralValue::Int { value, unsigned: unsigned_marks == 1, long: !longs.is_empty(), decimal: radix == 10 })
}

fn float(text: &str, parse: fn(&str) -> Option<f64>) -> Result<LiteralValue, LiteralError> {
    let (digits, suffix) = match text.strip_prefix("1.#INF") {
        Some(suffix) => (None, suffix),
        None => {
            let before_width = match text.as_bytes() {
                [.., b'f' | b'F', b'0'..=b'9', b'0'..=b'9'] => {
                    text.trim_end_matches(|digit: char| digit.is_ascii_digit())
                }
                _ => text,
            };
            let digits = before_width.trim_end_matches(['f', 'F', 'h', 'H', 'l', 'L']);
            (Some(digits), &text[digits.len()..])
        }
    };
    let suffix = match suffix {
        "" => FloatSuffix::None,
        "h" | "H" | "hf" | "HF" => FloatSuffix::Half,
        "f16" | "F16" => FloatSuffix::Float16,
        "f" | "F" | "f32" | "F32" => FloatSuffix::Float,
        "l" | "L" | "lf" | "LF" | "f64" | "F64" => FloatSuffix::Double,
        _ => return Err(LiteralError::Malformed),
    };
    let value = digits.map_or(Some(f64::INFINITY), parse).ok_or(LiteralError::Malformed)?;
    Ok(LiteralValue::Float(value, suffix))
}

fn decimal_float(digits: &str) -> Option<f64> {
    digits.parse().ok()
}

fn hex_float(digits: &str) -> Option<f64> {
    let (mantissa, exponent) = digits.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32);
    // Two steps, because the power alone may underflow where the product does not.
    Some(mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

/// Decodes a character token, quotes included.
pub fn character(text: &str) -> Result<LiteralValue, LiteralError> {
    match string(text).chars().collect::<Vec<_>>()[..] {
        [only] => Ok(LiteralValue::Int { value: only.into(), unsigned: false, long: false, decimal: true }),
        _ => Err(LiteralError::Malformed),
    }
}

/// Decodes a string token, quotes included.
pub fn string(text: &str) -> String {
    let mut rest = text.get(1..text.len().saturating_sub(1)).unwrap_or_default();
    let mut decoded = String::with_capacity(rest.len());
    while let Some((plain, escaped)) = rest.split_once('\\') {
        decoded.push_str(plain);
        let (character, length) = escape(escaped);
        decoded.extend(character);
        rest = &escaped[length..];
    }
    decoded + rest
}

/// The character that the text after a backslash stands for, and the length of the escape.
fn escape(text: &str) -> (Option<char>, usize) {
    let numeric = |start: usize, radix: u32, most: usize| {
        let end = start + text[start..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        (u32::from_str_radix(&text[start..end], radix).ok().and_then(char::from_u32), end)
    };
    let Some(first) = text.chars().next() else { return (None, 0) };
    match first {
        '0'..='7' => numeric(0, 8, 3),
        'x' => numeric(1, 16, 2),
        '\n' => (None, 1),
        '\r' => (None, 1 + usize::from(text.starts_with("\r\n"))),
        _ => {
            let control = "abtnvfr".find(first).map(|index| char::from(7 + index as u8));
            (control.or(Some(first)), first.len_utf8())
        }
    }
}
