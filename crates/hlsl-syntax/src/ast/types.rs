//! Types, qualified names and template arguments.

use super::{Attribute, Decl, Dimension, Element, Expr, Token, View};
use crate::SyntaxKind;

view_enum! {
    /// A type specifier, without modifiers and array dimensions.
    Type {
        Named(Path): TypeName | TypePath,
        Struct(StructDef): StructDef,
        Enum(EnumDef): EnumDef,
        Decltype(Decltype): Decltype,
        Error(Element): MissingType,
    }
}

view_enum! {
    /// One argument between `<` and `>`.
    TemplateArg {
        Type(TypeId): TypeId,
    } else Expr(Expr)
}

views! {
    /// `a`, `::a`, `ns::S<int>::f<3>`: the name of a value, a type or a namespace.
    Path: NameRef | Path | TypeName | TypePath | Qualifier;
    /// `<float, 4>`.
    TemplateArgs: TemplateArgs;
    /// `const unorm float4[2]`: a whole type in a cast, a template argument, `sizeof` or an alias.
    TypeId: TypeId;
    /// `__decltype(e)`.
    Decltype: Decltype;
    /// `struct S : Base { ... }`, also with `class` or `interface`, without a name, or without members.
    StructDef: StructDef;
    /// `enum class E : uint { ... }`.
    EnumDef: EnumDef;
    /// `A = 1`.
    Enumerator: Enumerator;
}

with_attributes!(StructDef);

/// One part of a [`Path`].
#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    /// The identifier.
    pub name: Token<'a>,
    /// The template arguments that follow it.
    pub args: Option<TemplateArgs<'a>>,
}

impl<'a> Path<'a> {
    /// The identifier, if the path is nothing else.
    #[inline]
    pub fn simple(self) -> Option<Token<'a>> {
        self.0.is_token().then_some(self.0)
    }

    /// Whether it starts with `::`.
    pub fn is_global(self) -> bool {
        self.0.children().next().is_some_and(|first| first.kind() == SyntaxKind::ColonColon)
    }

    /// The `__decltype(e)` that it starts with, before its segments.
    pub fn decltype(self) -> Option<Decltype<'a>> {
        self.0.children().next().and_then(View::cast)
    }

    /// Its parts, outermost first.
    pub fn segments(self) -> impl Iterator<Item = Segment<'a>> + Clone {
        let mut rest = self.simple().into_iter().chain(self.0.children());
        std::iter::from_fn(move || {
            use SyntaxKind::*;
            let name = rest.find(|child| matches!(child.kind(), Ident | NameRef | TypeName))?;
            let mut before_next = rest.clone().take_while(|child| child.kind() != ColonColon);
            Some(Segment { name, args: before_next.find_map(View::cast) })
        })
    }
}

impl<'a> TemplateArgs<'a> {
    /// The arguments. One that the oracle knew as a type or a type template is a [`TemplateArg::Type`].
    pub fn args(self) -> impl Iterator<Item = TemplateArg<'a>> + Clone {
        self.0.all()
    }
}

impl<'a> TypeId<'a> {
    /// The array dimensions, outermost first.
    pub fn dimensions(self) -> impl Iterator<Item = Dimension<'a>> + Clone {
        self.0.all()
    }
}

impl<'a> Decltype<'a> {
    /// The expression whose type is meant.
    pub fn expr(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }
}

impl<'a> StructDef<'a> {
    /// Its name, unless it is anonymous.
    pub fn name(self) -> Option<Token<'a>> {
        self.0.child(SyntaxKind::Name)
    }

    /// `Outer` in `struct Outer::Inner`.
    pub fn qualifier(self) -> Option<Path<'a>> {
        self.0.child(SyntaxKind::Qualifier).and_then(View::cast)
    }

    /// Whether the keyword is `interface`.
    pub fn is_interface(self) -> bool {
        self.0.children().next().is_some_and(|keyword| keyword.text() == "interface")
    }

    /// The arguments after the name of a template specialisation.
    pub fn template_args(self) -> Option<TemplateArgs<'a>> {
        self.0.first()
    }

    /// The types after `:`.
    pub fn bases(self) -> impl Iterator<Item = Type<'a>> {
        self.0.child(SyntaxKind::BaseList).into_iter().flat_map(Element::all)
    }

    /// Whether it has braces. Without them it is a forward declaration, or the type in `struct S s;`.
    pub fn is_definition(self) -> bool {
        self.0.has(SyntaxKind::LBrace)
    }

    /// Fields, methods and nested types.
    pub fn members(self) -> impl Iterator<Item = Decl<'a>> + Clone {
        self.0.all()
    }
}

impl<'a> EnumDef<'a> {
    /// Its name, unless it is anonymous.
    pub fn name(self) -> Option<Token<'a>> {
        self.0.child(SyntaxKind::Name)
    }

    /// Whether it is an `enum class` or `enum struct`.
    pub fn is_scoped(self) -> bool {
        self.0.has(SyntaxKind::ClassKw) || self.0.has(SyntaxKind::StructKw)
    }

    /// The type after `:`.
    pub fn underlying(self) -> Option<TypeId<'a>> {
        self.0.first()
    }

    /// Whether it has braces.
    pub fn is_definition(self) -> bool {
        self.0.has(SyntaxKind::LBrace)
    }

    /// Its constants.
    pub fn enumerators(self) -> impl Iterator<Item = Enumerator<'a>> + Clone {
        self.0.all()
    }
}

impl<'a> Enumerator<'a> {
    /// Its name.
    pub fn name(self) -> Option<Token<'a>> {
        self.0.child(SyntaxKind::Name)
    }

    /// The expression after `=`.
    pub fn value(self) -> Option<Expr<'a>> {
        self.0.first()
    }
}

impl<'a> Type<'a> {
    /// The type among a node's children.
    pub(super) fn of(node: Element<'a>) -> Self {
        node.first().unwrap_or(Self::Error(node))
    }
}
