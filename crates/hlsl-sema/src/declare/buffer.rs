//! `cbuffer` and `tbuffer` blocks.

use std::sync::Arc;

use hlsl_syntax::ast::{self, Decl};

use super::Target;
use crate::{
    GlobalItem,
    checker::Checker,
    decl::{BufferBlock, DeclId, Global, Variable},
    scope::Entity,
    types::{ObjectKind, Type},
};

/// The buffer whose members are being declared.
pub(crate) struct OpenBuffer {
    pub(super) id: DeclId,
    pub(super) members: Vec<Arc<Global>>,
}

impl Checker<'_> {
    pub(crate) fn declare_buffer(&mut self, node: ast::Cbuffer<'_>) {
        let (name, offset) = node.name().map_or(("", node.offset()), |name| (name.text(), name.offset()));
        let mut var = Variable::new(name, Type::Void, self.loc(offset));
        var.attributes = self.attributes(node.attributes(), Target::Variable);
        self.layout(&mut var.attributes, node.layout_items());
        self.annotate(&mut var, node.annotations());
        let kind = if node.is_texture_buffer() { ObjectKind::TextureBuffer } else { ObjectKind::ConstantBuffer };
        self.check_block_rules(&var.attributes, kind);
        let mut buffer = OpenBuffer { id: self.new_id("", offset), members: Vec::new() };
        let position = self.out.globals.len();
        node.members().for_each(|member| self.declare_in_buffer(member, &mut buffer));
        let OpenBuffer { id, members } = buffer;
        let block = BufferBlock { id, var, is_texture_buffer: node.is_texture_buffer(), members: members.into() };
        self.out.globals.insert(position, GlobalItem::Block(Arc::new(block)));
    }

    fn declare_in_buffer(&mut self, member: Decl<'_>, buffer: &mut OpenBuffer) {
        self.nested(member.offset(), |checker| match member {
            Decl::Var(decl) => checker.declare_globals(decl, Some(buffer)),
            Decl::Namespace(namespace) if let Some(name) = namespace.name() => {
                let (outer, loc) = (checker.frame.scope.owner(), checker.loc(name.offset()));
                let inner = checker.frame.scope.namespace(name.text());
                checker.add_symbol(outer, name.text(), Entity::Namespace(inner.clone()), loc);
                checker.in_scope(inner, |checker| {
                    namespace.members().for_each(|member| checker.declare_in_buffer(member, buffer));
                });
            }
            other => checker.declare(other),
        });
    }
}
