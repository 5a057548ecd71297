//! Lexer, preprocessor and error-tolerant parser for HLSL.
