//! What is shared between units, and what the limits stop. The language's rules are in `test-corpus/language`.

use std::sync::{Arc, Mutex};

use hlsl_syntax::{IncludeRequest, SourceFile, Unit, preprocess};

use crate::{Options, Program, check};

/// A database that notes which queries run.
#[salsa::db]
#[derive(Clone)]
struct Database {
    storage: salsa::Storage<Database>,
    executed: Arc<Mutex<Vec<salsa::DatabaseKeyIndex>>>,
}

#[salsa::db]
impl salsa::Database for Database {}

impl Database {
    fn new() -> Database {
        let executed = Arc::<Mutex<Vec<_>>>::default();
        let log = executed.clone();
        let on_event = move |event: salsa::Event| {
            if let salsa::EventKind::WillExecute { database_key } = event.kind {
                log.lock().unwrap().push(database_key);
            }
        };
        Database { storage: salsa::Storage::new(Some(Box::new(on_event))), executed }
    }

    fn check(&self, text: &str) -> Program {
        let mut no_includes = |_: IncludeRequest<'_>| Err(String::new());
        let unit = Unit::new(preprocess(SourceFile::new("test.hlsl", text), &Default::default(), &mut no_includes));
        check(self, &unit, &Options::default())
    }

    /// How many declarations, and how many bodies, this text needs checked.
    fn work_for(&self, text: &str) -> (usize, usize) {
        assert_eq!(self.check(text).diagnostics, []);
        let executed = std::mem::take(&mut *self.executed.lock().unwrap());
        let name = |key: &salsa::DatabaseKeyIndex| salsa::Database::ingredient_debug_name(self, key.ingredient_index());
        let bodies = executed.iter().filter(|key| name(key).contains("check_body")).count();
        (executed.len() - bodies, bodies)
    }
}

const LIGHTS: &str = "
    struct Light { float3 colour; };
    static const float gain = 2;
    float3 shade(Light light) { return light.colour * gain; }
    template <typename T> T twice(T x) { return x + x; }
    float fog(float depth) { return twice(depth); }
    float3 main(Light light) { return shade(light) * fog(1); }";

fn work_after(edit: impl FnOnce(&str) -> String) -> (usize, usize) {
    let db = Database::new();
    assert_eq!(db.work_for(LIGHTS), (6, 4));
    db.work_for(&edit(LIGHTS))
}

#[test]
fn editing_one_body_checks_no_other() {
    assert_eq!(work_after(|text| text.replace("* gain", "/ gain")), (0, 1));
    assert_eq!(work_after(|text| text.replace("x + x", "x * 2")), (0, 1));
}

#[test]
fn moving_code_checks_nothing() {
    assert_eq!(work_after(|text| format!("// A comment.\n\n{}", text.replace("{ return", "{\n return"))), (0, 0));
}

#[test]
fn adding_a_function_checks_only_that() {
    assert_eq!(work_after(|text| format!("int unrelated() {{ return 1; }} {text}")), (1, 1));
}

#[test]
fn editing_a_constant_checks_the_bodies_that_name_it() {
    assert_eq!(work_after(|text| text.replace("gain = 2", "gain = 3")), (1, 1));
}

#[test]
fn a_body_follows_a_type_that_it_never_names() {
    let text = |field| format!("struct S {{ {field} }}; S make(); float f() {{ return make().x; }}");
    let db = Database::new();
    assert!(!db.check(&text("float x;")).has_errors());
    assert!(db.check(&text("float y;")).has_errors());
}

#[test]
fn each_of_many_overloads_is_found() {
    let overloads = (0..100).map(|n| format!("struct S{n} {{}}; int f(S{n} s); int f(S{n} s) {{ return {n}; }}"));
    let calls = (0..100).map(|n| format!("{{ S{n} s; f(s); }}"));
    let text: String = overloads.chain(["int f(float x); void main() { f(1);".into()]).chain(calls).collect();
    let program = Database::new().check(&(text + "}"));
    assert_eq!(program.diagnostics, []);
    let callees = &program.functions_named("main").next().unwrap().callees;
    let chosen = callees.iter().map(|(callee, _)| callee.params[0].var.ty.to_string());
    assert!(chosen.eq(["float".into()].into_iter().chain((0..100).map(|n| format!("S{n}")))));
}
