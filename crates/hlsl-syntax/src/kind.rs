//! The kinds of tokens and tree nodes, and the lexical grammar.

use logos::Logos;

use crate::lexer::{block_comment, line_comment, number};

/// Declares [`SyntaxKind`] together with the table that maps rowan's raw kinds back to it.
macro_rules! syntax_kinds {
    (
        fixed { $($fixed:ident $text:literal,)* }
        other { $($(#[$attribute:meta])* $other:ident,)* }
    ) => {
        /// What a token or a tree node is.
        #[derive(Logos, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        #[allow(missing_docs)]
        pub enum SyntaxKind {
            $(#[token($text)] $fixed,)*
            $($(#[$attribute])* $other,)*
        }

        impl SyntaxKind {
            pub(crate) const ALL: &[Self] = &[$(Self::$fixed,)* $(Self::$other,)*];

            /// The spelling of punctuation or of a keyword.
            pub fn fixed_text(self) -> Option<&'static str> {
                match self {
                    $(Self::$fixed => Some($text),)*
                    _ => None,
                }
            }
        }
    };
}

syntax_kinds! {
    fixed {
        LParen "(", RParen ")", LBracket "[", RBracket "]", LBrace "{", RBrace "}",
        Comma ",", Semicolon ";", Colon ":", ColonColon "::", Dot ".", Ellipsis "...", Arrow "->", Question "?",
        Plus "+", Minus "-", Star "*", Slash "/", Percent "%", Amp "&", Pipe "|", Caret "^", Shl "<<", Shr ">>",
        AmpAmp "&&", PipePipe "||", Lt "<", Gt ">", LtEq "<=", GtEq ">=", EqEq "==", BangEq "!=",
        Eq "=", PlusEq "+=", MinusEq "-=", StarEq "*=", SlashEq "/=", PercentEq "%=",
        AmpEq "&=", PipeEq "|=", CaretEq "^=", ShlEq "<<=", ShrEq ">>=",
        Bang "!", Tilde "~", PlusPlus "++", MinusMinus "--", Hash "#", HashHash "##",

        BreakKw "break", CaseKw "case", CbufferKw "cbuffer", ClassKw "class", ContinueKw "continue",
        DefaultKw "default", DiscardKw "discard", DoKw "do", ElseKw "else", EnumKw "enum", FalseKw "false",
        ForKw "for", IfKw "if", NamespaceKw "namespace", OperatorKw "operator", ReturnKw "return",
        SizeofKw "sizeof", StructKw "struct", SwitchKw "switch", TbufferKw "tbuffer", TemplateKw "template",
        ThisKw "this", TrueKw "true", TypedefKw "typedef", TypenameKw "typename", UsingKw "using", WhileKw "while",
    }
    other {
        /// A reserved modifier; in a tree, also a contextual word that is used as one.
        #[regex("const|static|extern|inline|volatile|uniform|groupshared|in|out|inout", priority = 20)]
        #[regex("row_major|column_major|nointerpolation|noperspective", priority = 20)]
        Modifier,
        #[regex(r"[A-Za-z_$\u{a1}-\u{fefe}][A-Za-z0-9_$\u{a1}-\u{fefe}]*", priority = 1)]
        Ident,
        /// A preprocessing number: integer, float or malformed.
        #[regex(r"\.?[0-9]", number)]
        Number,
        #[regex(r#""([^"\\\n]|\\[^\r]|\\\r\n?)*""#)]
        String,
        #[regex(r"'([^'\\\n]|\\[^\r\n])+'")]
        Char,
        #[regex(r"([ \t\r\x0b\x0c\x00\x1a\u{a0}\u{feff}]|\\[ \t]*\r?\n)+")]
        Whitespace,
        #[regex(r"\n[ \t]*")]
        Newline,
        #[token("//", line_comment)]
        #[token("/*", block_comment)]
        Comment,
        /// A whole directive line in the tree of an unexpanded file.
        Directive,
        /// A character that starts no token.
        Unknown,
        /// Stands for a function body that is a chunk of its own.
        CutBody,
        /// An identifier that is being declared.
        Name,
        /// An unqualified identifier used as a value.
        NameRef,
        /// An unqualified identifier used as a type.
        TypeName,
        Eof,

        Root, Error, Path, TypePath, TemplateArgs, TypeId, Decltype, StructDef, BaseList, EnumDef, Enumerator,
        AttributeList, Attribute, Layout, LayoutItem,
        VarDecl, Declarator, Dimension, Semantic, Register, PackOffset, BitField, Ignored,
        Function, Qualifier, Param, Parameters, Typedef, Alias, Using, Cbuffer, Namespace, Template, TypeParam, StaticAssert,
        Block, ExprStmt, EmptyStmt, If, ElseIf, For, ForCondition, ForStep, While, DoWhile, Switch, Case, Jump, Return,
        Paren, Prefix, Postfix, Binary, Conditional, Call, Construct, Cast, Member, Index, Sizeof, InitList,
        StringList, MissingExpr, MissingType,
    }
}

impl SyntaxKind {
    /// Whether the preprocessor sees an identifier: keywords included.
    pub fn is_word(self) -> bool {
        (Self::BreakKw..=Self::Ident).contains(&self)
    }

    /// Whether this is a reserved word.
    pub fn is_keyword(self) -> bool {
        (Self::BreakKw..=Self::Modifier).contains(&self)
    }

    /// The reserved words, other than modifiers.
    pub fn keywords() -> impl Iterator<Item = &'static str> {
        Self::ALL.iter().filter(|kind| kind.is_keyword()).filter_map(|kind| kind.fixed_text())
    }

    /// Whether the grammar skips this token.
    pub fn is_trivia(self) -> bool {
        (Self::Whitespace..=Self::Directive).contains(&self)
    }
}

impl From<SyntaxKind> for rowan::SyntaxKind {
    fn from(kind: SyntaxKind) -> Self {
        Self(kind as u16)
    }
}

impl From<rowan::SyntaxKind> for SyntaxKind {
    #[inline]
    fn from(raw: rowan::SyntaxKind) -> Self {
        Self::ALL.get(usize::from(raw.0)).copied().unwrap_or(Self::Error)
    }
}

/// Ties [`SyntaxKind`] to rowan's red tree, for tools that want parent pointers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hlsl {}

impl rowan::Language for Hlsl {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        raw.into()
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        kind.into()
    }
}
