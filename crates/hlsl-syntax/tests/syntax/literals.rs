use hlsl_syntax::literal::{FloatSuffix, LiteralError, LiteralValue, character, number, string};

#[test]
fn integers() {
    let int = |value, unsigned, long, decimal| Ok(LiteralValue::Int { value, unsigned, long, decimal });
    assert_eq!(number("0"), int(0, false, false, true));
    assert_eq!(number("017u"), int(15, true, false, false));
    assert_eq!(number("0x1eLLU"), int(30, true, true, false));
    assert_eq!(number("0b101"), int(5, false, false, false));
    assert_eq!(character(r"'\n'"), int(10, false, false, true));
    assert_eq!(number("18446744073709551616"), Err(LiteralError::TooLarge));
}

#[test]
fn floats() {
    assert_eq!(number(".5"), Ok(LiteralValue::Float(0.5, FloatSuffix::None)));
    assert_eq!(number("1e-2h"), Ok(LiteralValue::Float(0.01, FloatSuffix::Half)));
    assert_eq!(number("0x1.8p1f"), Ok(LiteralValue::Float(3.0, FloatSuffix::Float)));
    assert_eq!(number("2.5e1F16"), Ok(LiteralValue::Float(25.0, FloatSuffix::Float16)));
    assert_eq!(number("1.f64"), Ok(LiteralValue::Float(1.0, FloatSuffix::Double)));
    assert_eq!(number("1.#INFl"), Ok(LiteralValue::Float(f64::INFINITY, FloatSuffix::Double)));
}

#[test]
fn malformed_numbers() {
    for text in ["08", "0x", "1uu", "1lul", "1.2.3", "1e", "1.0u", "1ff", "1f32", "1.0f24", "1.0hf16"] {
        assert_eq!(number(text), Err(LiteralError::Malformed), "{text}");
    }
}

#[test]
fn string_escapes() {
    assert_eq!(string(r#""a\t\"\x41\101\\é""#), "a\t\"AA\\é");
}
