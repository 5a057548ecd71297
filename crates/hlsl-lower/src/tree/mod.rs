//! Prints the typed tree in glslang's notation: one node a line, with its source line, operation and type.
//!
//! The wrapper of an entry point is not part of the tree; its inputs and outputs are the linker objects.

mod expr;
mod linker;
mod node;
mod stmt;
mod types;

pub(crate) use types::mangled_name;

use hlsl_sema::decl::{Function, Storage};
use hlsl_sema::hir::Definition;
use hlsl_sema::{GlobalItem, Program};
use hlsl_syntax::Loc;

use crate::description::Description;
use crate::options::{Options, Stage};
use expr::{MOVE, global_variable, local_variable};
use node::{Line, Node, Scope};

struct Printer<'a> {
    entry_point: Option<&'a Function>,
    line_of: &'a dyn Fn(Loc) -> Option<u32>,
}

/// The tree of `program`, followed by its `interface`. `line_of` gives the source line of a position.
pub fn print(
    program: &Program,
    options: &Options,
    interface: &Description,
    line_of: &dyn Fn(Loc) -> Option<u32>,
) -> String {
    let entry_point = program.functions_named(options.entry_point.as_deref().unwrap_or("main")).next();
    let printer =
        Printer { entry_point: entry_point.filter(|_| options.stage.is_some()).map(|entry| &*entry.function), line_of };
    let root = Line::new(None, "Sequence")
        .with(program.globals.iter().filter_map(|item| initialiser(program, item)))
        .with(program.definitions.iter().map(|definition| printer.definition(definition)))
        .with([linker::objects(program, interface)]);
    let mut text = "Shader version: 500\n".to_owned();
    if options.stage == Some(Stage::Pixel) {
        text.push_str("gl_FragCoord origin is upper left\n");
    }
    printer.write(root, &mut text);
    text
}

fn initialiser<'a>(program: &'a Program, item: &'a GlobalItem) -> Option<Line<'a>> {
    let GlobalItem::Variable(global) = item else { return None };
    let (loc, ty) = (global.var.loc, &global.var.ty);
    let value = match (program.initializer(global.id), &global.value) {
        _ if global.storage != Storage::Static || global.constant().is_some() => return None,
        (Some(fragment), _) => Node::Expr(Scope { body: &fragment.body, params: &[] }, fragment.root),
        (None, values) => Line::constant(loc, ty, values.as_ref()?).into(),
    };
    Some(
        Line::new(loc, "Sequence")
            .with([Line::operation(loc, MOVE, ty).with([global_variable(global, loc).into(), value])]),
    )
}

impl<'a> Printer<'a> {
    fn function_name(&self, function: &Function) -> String {
        types::mangled_name(function, self.entry_point == Some(function))
    }

    fn definition(&self, definition: &'a Definition) -> Line<'a> {
        let Definition { function, body, root, .. } = definition;
        let (loc, scope) = (body.loc(body[*root].offset), Scope { body, params: &function.params });
        let this = function
            .receiver
            .clone()
            .map(|def| Line::variable(loc, "@this", "temp", &hlsl_sema::types::Type::Struct(def)));
        let parameters = body.locals.iter().take(function.params.len()).map(|(id, _)| local_variable(scope, id, loc));
        let name = format!("Function Definition: {}", self.function_name(function));
        let parameters = Line::new(loc, "Function Parameters: ").with(this).with(parameters);
        Line::operation(loc, name, &function.result.ty).with([parameters.into(), Node::Stmt(scope, *root)])
    }
}
