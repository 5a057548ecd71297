//! Declarations, declarators and attributes.

use super::{Block, Element, Expr, Modifier, Path, Token, Type, TypeId, View, modifier::modifiers_of};
use crate::SyntaxKind;

view_enum! {
    /// A declaration. Effect syntax (techniques, annotations, state blocks) has no view.
    Decl {
        Var(VarDecl): VarDecl,
        Function(Function): Function,
        Typedef(VarDecl): Typedef,
        Alias(Alias): Alias,
        Using(Using): Using,
        Cbuffer(Cbuffer): Cbuffer,
        Namespace(Namespace): Namespace,
        Template(Template): Template,
        StaticAssert(StaticAssert): StaticAssert,
    }
}

view_enum! {
    /// A template's parameter.
    TemplateParam {
        Type(TypeParam): TypeParam,
        Value(Param): Param,
    }
}

view_enum! {
    /// What follows a `:` after a declarator, a function's parameters or a buffer's name.
    Annotation {
        Semantic(Semantic): Semantic,
        Register(Register): Register,
        PackOffset(PackOffset): PackOffset,
        BitField(BitField): BitField,
    }
}

views! {
    /// `static float a[2] = ..., b;` or `typedef float a, b;`. `struct S {...};` is one with no declarators.
    VarDecl: VarDecl | Typedef;
    /// `a[2] : SEMANTIC = e`.
    Declarator: Declarator;
    /// `[e]` or `[]`.
    Dimension: Dimension;
    /// A function, a method or an operator.
    Function: Function;
    /// `inout float a[2] : SEMANTIC = e`; also a template's value parameter. `f(void)` has none.
    Param: Param;
    /// `using A = T;`.
    Alias: Alias;
    /// `using ns::name;` or `using namespace ns;`.
    Using: Using;
    /// `cbuffer B : register(b0) { ... }`, or a `tbuffer`.
    Cbuffer: Cbuffer;
    /// `namespace n { ... }`. A unit has markers in its place; it occurs in the tree of a whole file.
    Namespace: Namespace;
    /// `template <...>` and the declaration that follows.
    Template: Template;
    /// `typename T = float`.
    TypeParam: TypeParam;
    /// `_Static_assert(e, "text");`.
    StaticAssert: StaticAssert;
    /// `: TEXCOORD0`.
    Semantic: Semantic;
    /// `: register(ps, t3[1], space2)`.
    Register: Register;
    /// `: packoffset(c1.y)`.
    PackOffset: PackOffset;
    /// `: 3`.
    BitField: BitField;
    /// `numthreads(8, 8, 1)` or `vk::binding(0)`, inside its brackets.
    Attribute: Attribute;
    /// `binding = 3` or `push_constant`, inside glslang's `layout(...)`.
    LayoutItem: LayoutItem;
}

with_attributes!(Alias, VarDecl, Declarator, Function, Param, Cbuffer);

/// Gives views the parts of a declaration that stand before its names.
macro_rules! with_specifiers {
    ($($name:ident),*) => {$(
        impl<'a> $name<'a> {
            /// The modifiers, before or after the type.
            pub fn modifiers(self) -> impl Iterator<Item = (Modifier, Token<'a>)> {
                modifiers_of(self.syntax())
            }

            /// The type specifier; for a function, that of its result.
            pub fn ty(self) -> Type<'a> {
                Type::of(self.syntax())
            }
        }
    )*};
}
with_specifiers!(VarDecl, Function, Param, TypeId);

/// Gives views the name that they declare.
macro_rules! with_name {
    ($($name:ident),*) => {$(
        impl<'a> $name<'a> {
            /// The name that it declares.
            pub fn name(self) -> Option<Token<'a>> {
                self.0.child(SyntaxKind::Name)
            }
        }
    )*};
}
with_name!(Declarator, Param, Alias, Cbuffer, Namespace, TypeParam);

/// Gives views what may follow a name.
macro_rules! with_suffixes {
    ($($name:ident),*) => {$(
        impl<'a> $name<'a> {
            /// The array dimensions, outermost first; for a function, those of its result.
            pub fn dimensions(self) -> impl Iterator<Item = Dimension<'a>> + Clone {
                self.0.all()
            }

            /// Semantics, registers, offsets and widths.
            pub fn annotations(self) -> impl Iterator<Item = Annotation<'a>> + Clone {
                self.0.all()
            }
        }
    )*};
}
with_suffixes!(Declarator, Param, Function, Cbuffer);

/// Gives views the items of glslang's `layout(...)` qualifiers.
macro_rules! with_layout {
    ($($name:ident),*) => {$(
        impl<'a> $name<'a> {
            /// The items of its `layout(...)` qualifiers.
            pub fn layout_items(self) -> impl Iterator<Item = LayoutItem<'a>> {
                self.0.children().filter(|child| child.kind() == SyntaxKind::Layout).flat_map(Element::all)
            }
        }
    )*};
}
with_layout!(VarDecl, Declarator, Param, Function, Cbuffer);

/// Where a function's statements are.
#[derive(Clone, Copy, Debug)]
pub enum Body<'a> {
    /// In the chunk at this index of [`crate::Declaration::bodies`].
    Cut(usize),
    /// In this tree: a method of a local struct, or any function in the tree of a whole file.
    Inline(Block<'a>),
}

impl<'a> VarDecl<'a> {
    /// The names that it declares.
    pub fn declarators(self) -> impl Iterator<Item = Declarator<'a>> + Clone {
        self.0.all()
    }
}

impl<'a> Declarator<'a> {
    /// `S` in `const int S::n = 1;`.
    pub fn qualifier(self) -> Option<Path<'a>> {
        self.0.child(SyntaxKind::Qualifier).and_then(View::cast)
    }

    /// Whether parameters follow the name, as in `typedef float F(int);`.
    pub fn is_function(self) -> bool {
        self.0.has(SyntaxKind::Parameters)
    }

    /// The expression after `=`, or the one in parentheses in `int a(1);`.
    pub fn initializer(self) -> Option<Expr<'a>> {
        self.0.first()
    }
}

impl<'a> Dimension<'a> {
    /// The length; none for `[]`.
    pub fn size(self) -> Option<Expr<'a>> {
        self.0.first()
    }
}

impl<'a> Function<'a> {
    /// Its own name. An operator's is one token spelled without spaces: `operator+`, `operator()`, `operator[]`.
    /// A conversion operator's is `operator`, and [`Self::ty`] is what it converts to.
    pub fn name(self) -> Option<Token<'a>> {
        self.0.child(SyntaxKind::Name)
    }

    /// `S<T>` in the out-of-line definition `void S<T>::f() {}`.
    pub fn qualifier(self) -> Option<Path<'a>> {
        self.0.child(SyntaxKind::Qualifier).and_then(View::cast)
    }

    /// The arguments after the name of a template specialisation.
    pub fn template_args(self) -> Option<super::TemplateArgs<'a>> {
        self.0.first()
    }

    /// Its parameters.
    pub fn params(self) -> impl Iterator<Item = Param<'a>> + Clone {
        self.0.all()
    }

    /// Whether `const` follows the parameters. That one is not among [`Self::modifiers`].
    pub fn is_const(self) -> bool {
        self.0.after(SyntaxKind::RParen).any(|child| child.text() == "const")
    }

    /// Its body; none for a prototype.
    pub fn body(self) -> Option<Body<'a>> {
        match self.0.child(SyntaxKind::CutBody) {
            Some(token) => token.text().trim_matches(['{', '}']).parse().ok().map(Body::Cut),
            None => self.0.first().map(Body::Inline),
        }
    }
}

impl<'a> Param<'a> {
    /// The expression after `=`.
    pub fn default(self) -> Option<Expr<'a>> {
        self.0.first()
    }
}

impl<'a> Alias<'a> {
    /// The type after `=`.
    pub fn ty(self) -> Option<TypeId<'a>> {
        self.0.first()
    }
}

impl<'a> Using<'a> {
    /// Whether it is `using namespace`.
    pub fn is_namespace(self) -> bool {
        self.0.has(SyntaxKind::NamespaceKw)
    }

    /// What it brings into scope.
    pub fn path(self) -> Option<Path<'a>> {
        self.0.first()
    }
}

impl<'a> Cbuffer<'a> {
    /// Whether the keyword is `tbuffer`.
    pub fn is_texture_buffer(self) -> bool {
        self.0.has(SyntaxKind::TbufferKw)
    }

    /// The declarations in its braces.
    pub fn members(self) -> impl Iterator<Item = Decl<'a>> + Clone {
        self.0.all()
    }
}

impl<'a> Namespace<'a> {
    /// The declarations in its braces.
    pub fn members(self) -> impl Iterator<Item = Decl<'a>> + Clone {
        self.0.all()
    }
}

impl<'a> Template<'a> {
    /// Its parameters; none for a full specialisation.
    pub fn params(self) -> impl Iterator<Item = TemplateParam<'a>> + Clone {
        self.0.all()
    }

    /// What is declared: a function, a struct (as a [`Decl::Var`]), an alias or another template.
    pub fn decl(self) -> Option<Decl<'a>> {
        self.0.first()
    }
}

impl<'a> TypeParam<'a> {
    /// Whether it stands for a template: `template <typename> class T`.
    pub fn is_template(self) -> bool {
        self.0.has(SyntaxKind::TemplateKw)
    }

    /// The type after `=`.
    pub fn default(self) -> Option<TypeId<'a>> {
        self.0.first()
    }
}

impl<'a> StaticAssert<'a> {
    /// What must hold.
    pub fn condition(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }

    /// The text to report.
    pub fn message(self) -> Option<Expr<'a>> {
        self.0.all().nth(1)
    }
}

fn identifiers(node: Element<'_>) -> impl Iterator<Item = Token<'_>> + Clone {
    node.children().filter(|child| child.kind() == SyntaxKind::Ident)
}

impl<'a> Semantic<'a> {
    /// The semantic as written, index included.
    pub fn name(self) -> Option<Token<'a>> {
        identifiers(self.0).next()
    }
}

impl<'a> Register<'a> {
    /// The identifiers in the parentheses: any of a profile, a register such as `t3`, and a space such as `space2`.
    pub fn args(self) -> impl Iterator<Item = Token<'a>> + Clone {
        identifiers(self.0).skip(1)
    }

    /// The `1` in `t3[1]`.
    pub fn subscript(self) -> Option<Expr<'a>> {
        self.0.first()
    }
}

impl<'a> PackOffset<'a> {
    /// The `c1` in `c1.y`.
    pub fn register(self) -> Option<Token<'a>> {
        identifiers(self.0).nth(1)
    }

    /// The `y` in `c1.y`.
    pub fn component(self) -> Option<Token<'a>> {
        identifiers(self.0).nth(2)
    }
}

impl<'a> BitField<'a> {
    /// The number of bits.
    pub fn width(self) -> Expr<'a> {
        Expr::nth(self.0, 0)
    }
}

impl<'a> Attribute<'a> {
    /// The `vk` in `vk::binding`.
    pub fn namespace(self) -> Option<Token<'a>> {
        identifiers(self.0).next().filter(|_| self.0.has(SyntaxKind::ColonColon))
    }

    /// The `binding` in `vk::binding`.
    pub fn name(self) -> Option<Token<'a>> {
        identifiers(self.0).last()
    }

    /// The arguments.
    pub fn args(self) -> impl Iterator<Item = Expr<'a>> + Clone {
        self.0.all()
    }
}

impl<'a> LayoutItem<'a> {
    /// The word before `=`.
    pub fn name(self) -> Option<Token<'a>> {
        identifiers(self.0).next()
    }

    /// The expression after `=`.
    pub fn value(self) -> Option<Expr<'a>> {
        self.0.first()
    }
}
