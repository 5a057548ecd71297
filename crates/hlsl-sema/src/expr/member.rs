//! Fields, swizzles and matrix elements.

use hlsl_syntax::ast;

use crate::{
    checker::Checker,
    convert::dimensions,
    hir::{Components, ExprId, ExprKind, Value},
    intrinsics,
    mention::Referent,
    resolve_value::Resolved,
    suggest,
    types::{ObjectKind, Type},
};

impl Checker<'_> {
    pub(super) fn member_expr(&mut self, member: ast::Member<'_>) -> ExprId {
        let object = self.expr(member.base());
        self.member(object, member)
    }

    pub(super) fn member(&mut self, object: ExprId, member: ast::Member<'_>) -> ExprId {
        let object = self.member_owner(object, member);
        let Some(name) = member.name() else { return self.error_expr(member.offset()) };
        let offset = name.offset();
        match self.ty(object) {
            Type::Struct(def) => {
                let resolved = self.lookup_member(&def.clone(), name.text());
                self.struct_member(object, resolved, name)
            }
            // In DXC a template's argument has no swizzles if it is a scalar, which traits use to tell it from a vector.
            Type::Scalar(_) if self.frame.is_unevaluated && self.template_depth > 0 => self.no_member(object, name),
            ty if ty.is_numeric() => self.swizzle(object, name),
            Type::Array(array) if let ("Length", Some(length)) = (name.text(), array.length) => {
                if self.options.version > 2016 {
                    return self.fail(offset, "'Length' is only allowed in HLSL 2016");
                }
                self.add(ExprKind::Literal(Value::Int(length.into())), Type::UINT, offset)
            }
            Type::Object(patch)
                if let (ObjectKind::InputPatch | ObjectKind::OutputPatch, "Length", Some(length)) =
                    (patch.kind, name.text(), patch.int_arg(0)) =>
            {
                self.add(ExprKind::Literal(Value::Int(length)), Type::UINT, offset)
            }
            _ => self.no_member(object, name),
        }
    }

    /// What a member is looked up in: the contents of a constant buffer, or the base in `e.Base::name`.
    pub(super) fn member_owner(&mut self, object: ExprId, member: ast::Member<'_>) -> ExprId {
        let object = self.contents(object);
        self.mention(ast::View::syntax(member.base()).range().end, |checker| {
            Some(Referent::Object(checker.ty(object).clone()))
        });
        if self.ty(object).as_struct().is_none() {
            return object;
        }
        self.frame.body.exprs[object].ty = self.complete(&self.ty(object).clone());
        let Some(qualifier) = member.qualifier() else { return object };
        let base = self.resolve_type(qualifier);
        match self.ty(object).as_struct().zip(base.as_struct()).and_then(|(def, base)| def.path_to_base(base)) {
            Some(path) => self.fields(object, &path, qualifier.offset()),
            None if base.is_error() => self.error_expr(qualifier.offset()),
            None => self.fail(qualifier.offset(), format!("'{base}' is not a base of '{}'", self.ty(object))),
        }
    }

    pub(super) fn struct_member(&mut self, object: ExprId, resolved: Resolved, name: ast::Token<'_>) -> ExprId {
        match resolved {
            Resolved::Field(path) => self.fields(object, &path, name.offset()),
            Resolved::NotFound(_) => self.no_member(object, name),
            other => self.named_value(other, name),
        }
    }

    /// Follows a path of field indices.
    pub(super) fn fields(&mut self, object: ExprId, path: &[u32], offset: u32) -> ExprId {
        path.iter().fold(object, |base, &index| {
            let field = self.ty(base).as_struct().and_then(|def| def.fields.get(index as usize));
            self.add(ExprKind::Field { base, index }, field.map_or(Type::Error, |field| field.var.ty.clone()), offset)
        })
    }

    #[cold]
    pub(super) fn no_member(&mut self, object: ExprId, name: ast::Token<'_>) -> ExprId {
        let (ty, text) = (self.ty(object), name.text());
        if ty.is_error() {
            return object;
        }
        if intrinsics::lookup_method(ty, text).is_some() {
            return self.fail(name.offset(), format!("method '{text}' must be called"));
        }
        let mut names: Vec<&str> = intrinsics::method_names(ty).collect();
        let mut structs: Vec<_> = ty.as_struct().into_iter().collect();
        while let Some(def) = structs.pop() {
            names.extend(def.fields.iter().map(|field| field.var.name.as_str()));
            structs.extend(def.bases().map(|(_, base)| base));
        }
        let hint = suggest::closest(text, names.into_iter()).map(|name| format!("; did you mean '{name}'?"));
        self.fail(name.offset(), format!("no member named '{text}' in '{ty}'{}", hint.unwrap_or_default()))
    }

    fn swizzle(&mut self, base: ExprId, name: ast::Token<'_>) -> ExprId {
        let is_constant = self.is_constant_node(base);
        let base = if is_constant { base } else { self.concrete(base) };
        let base = self.narrowed_place(base);
        let (ty, text) = (self.ty(base), name.text());
        let (rows, columns) = dimensions(ty);
        let parsed = match ty {
            Type::Matrix(..) => matrix_elements(text, rows, columns),
            _ => vector_components(text, columns),
        };
        match (parsed, ty.scalar()) {
            (Ok(components), Some(scalar)) if components.len() <= 4 => {
                let ty = Type::scalar_or_vector(scalar, components.len() as u8);
                self.add_or_fold(is_constant, ExprKind::Swizzle { base, components }, ty, name.offset())
            }
            (parsed, _) => {
                let problem = parsed.err().unwrap_or("it has more than four components");
                self.fail(name.offset(), format!("invalid swizzle '{text}' of '{ty}': {problem}"))
            }
        }
    }
}

const OUT_OF_BOUNDS: &str = "a component is out of bounds";

fn vector_components(text: &str, size: u8) -> Result<Components, &'static str> {
    let alphabet = if text.starts_with(['r', 'g', 'b', 'a']) { b"rgba" } else { b"xyzw" };
    let component = |letter| match alphabet.iter().position(|&known| known == letter) {
        Some(index) if index < size.into() => Ok(index as u8),
        Some(_) => Err(OUT_OF_BOUNDS),
        None => Err("the letters must all come from 'xyzw' or all from 'rgba'"),
    };
    text.bytes().map(component).collect()
}

/// Reads `_m00_m11` or `_11_22`.
fn matrix_elements(text: &str, rows: u8, columns: u8) -> Result<Components, &'static str> {
    let (prefix, first): (&[u8], _) = if text.starts_with("_m") { (b"_m", b'0') } else { (b"_", b'1') };
    let element = |part: &[u8]| match part.strip_prefix(prefix) {
        Some(&[row @ b'0'..=b'9', column @ b'0'..=b'9']) => {
            let (row, column) = (row.wrapping_sub(first), column.wrapping_sub(first));
            if row < rows && column < columns { Ok(row * columns + column) } else { Err(OUT_OF_BOUNDS) }
        }
        _ => Err("the elements must all be written as '_m00' or all as '_11'"),
    };
    text.as_bytes().chunks(prefix.len() + 2).map(element).collect()
}
