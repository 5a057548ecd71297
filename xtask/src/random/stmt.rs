//! Random statements.

use super::expr::short_circuit;
use super::model::{Code, Expr, Flow, Kind, Machine, Place, Stmt, Type, list};
use super::operations::Componentwise;
use super::program::{Function, Generator, Mode, Variable};

/// The jumps that are allowed at some point.
#[derive(Clone)]
pub struct Exits {
    pub result: Type,
    pub can_break: bool,
    pub can_continue: bool,
}

impl Generator {
    /// Statements between braces.
    pub fn block(&mut self, exits: &Exits, depth: u32) -> Stmt {
        let outer = self.scope.len();
        let mut statements: Vec<Stmt> = (0..self.rng.u32(1..=3)).map(|_| self.statement(exits, depth)).collect();
        if self.rng.u32(..3) == 0 {
            statements.push(self.early_exit(exits));
        }
        self.scope.truncate(outer);
        braced(statements)
    }

    pub fn statement(&mut self, exits: &Exits, depth: u32) -> Stmt {
        match self.rng.u32(..if depth == 0 { 10 } else { 17 }) {
            0 | 1 => self.declaration(),
            2..=6 => self.assignment(),
            7 => self.observation(),
            8 | 9 => self.call_statement(),
            10..=12 => self.branch(exits, depth - 1),
            13..=15 => self.repetition(exits, depth - 1),
            _ => self.switch(exits, depth - 1),
        }
    }

    pub fn declaration(&mut self) -> Stmt {
        let ty = self.any_type();
        let value = self.initialiser(&ty);
        self.declare(&ty, value)
    }

    pub fn initialiser(&mut self, ty: &Type) -> Expr {
        let parts: Vec<Expr> = match ty {
            Type::Array(element, length) => (0..*length).map(|_| self.expr(element, 1)).collect(),
            Type::Struct(_, fields) if self.rng.bool() => fields.iter().map(|field| self.expr(field, 1)).collect(),
            _ => return self.expr(ty, 2),
        };
        Code::new(format!("{{ {} }}", list(&parts)), move |m| parts.iter().flat_map(|part| part.run(m)).collect())
    }

    pub fn declare(&mut self, ty: &Type, value: Expr) -> Stmt {
        let place = self.add_variable(ty, true);
        assign(format!("{} = {value};", ty.declare(&place.text)), place, value)
    }

    fn writable_place(&mut self, variables: &[Variable]) -> (Type, Place) {
        std::iter::repeat_with(|| self.place_in(variables, true)).flatten().next().expect("the search is endless")
    }

    fn assignment(&mut self) -> Stmt {
        let (ty, place) = self.writable_place(&self.scope.clone());
        let (value, symbol) = (self.expr(&ty, 2), self.pick(&["", "", "", "+", "-", "*", "^", "|", ">>"]));
        let operation = if let Type::Numeric(kind, ..) = ty { Componentwise::infix(kind, symbol) } else { None };
        let Some(operation) = operation else { return assign(format!("{place} = {value};"), place, value) };
        let (text, old) = (format!("{place} {symbol}= {value};"), place.clone());
        let combined = Code::new(String::new(), move |m| {
            let pairs = old.run(m).into_iter().zip(value.run(m));
            pairs.map(|(address, operand)| operation.apply(m, [m.memory[address], operand, 0])).collect()
        });
        assign(text, place, combined)
    }

    fn observation(&mut self) -> Stmt {
        let (ty, place) = self.writable_place(&self.scope.clone());
        observe(&ty, &place)
    }

    fn call_statement(&mut self) -> Stmt {
        match self.rng.choice(self.functions.clone()) {
            Some(function) => {
                let call = self.call(&function);
                self.declare(&function.result, call)
            }
            None => self.assignment(),
        }
    }

    /// A call whose `out` and `inout` arguments lie in different variables, so that the order of copying is no matter.
    pub fn call(&mut self, function: &Function) -> Expr {
        let mut unused = self.scope.clone();
        let (mut texts, mut inputs, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for (mode, param) in &function.params {
            if *mode == Mode::In {
                let value = self.expr(&param.ty, 1);
                texts.push(value.text.clone());
                inputs.push((param.place.clone(), value));
            } else {
                let place = self.argument_place(&param.ty, &mut unused);
                texts.push(place.text.clone());
                outputs.push((param.place.clone(), place));
            }
        }
        let body = function.body.clone();
        Code::new(format!("{}({})", function.name, list(&texts)), move |m| {
            let mut values: Vec<_> = inputs.iter().map(|(param, value)| (param.run(m), value.run(m))).collect();
            let places: Vec<_> = outputs.iter().map(|(param, place)| (param.run(m), place.run(m))).collect();
            values.extend(places.iter().map(|(param, place)| (param.clone(), m.read(place))));
            values.iter().for_each(|(param, value)| m.write(param, value));
            let Flow::Return(result) = body.run(m) else { unreachable!("a function ends with a return") };
            places.iter().for_each(|(param, place)| m.write(place, &m.read(param)));
            result
        })
    }

    fn argument_place(&mut self, ty: &Type, unused: &mut Vec<Variable>) -> Place {
        self.rng.shuffle(unused);
        for position in 0..unused.len() {
            let found = self.place_in(&unused[position..=position], true).filter(|(found, _)| found == ty);
            if let Some((_, place)) = found {
                unused.swap_remove(position);
                return place;
            }
        }
        self.add_static(ty)
    }

    /// A condition, which may have effects that short-circuiting must skip.
    fn test(&mut self) -> Expr {
        let test = self.expr(&Type::BOOL, 2);
        let predicates = self.functions.iter().filter(|function| function.result == Type::BOOL).cloned();
        match self.rng.choice(predicates.collect::<Vec<_>>()).filter(|_| self.rng.bool()) {
            Some(function) => short_circuit(test, self.rng.bool(), self.call(&function)),
            None => test,
        }
    }

    fn early_exit(&mut self, exits: &Exits) -> Stmt {
        let jump = match self.rng.u32(..5) {
            0 | 1 if exits.can_break => Code::new("break;".into(), |_| Flow::Break),
            2 | 3 if exits.can_continue => Code::new("continue;".into(), |_| Flow::Continue),
            _ => self.return_statement(&exits.result),
        };
        if self.rng.u32(..4) == 0 {
            return jump;
        }
        let test = self.test();
        Code::new(format!("if ({test}) {jump}"), move |m| if test.run(m)[0] != 0 { jump.run(m) } else { Flow::Next })
    }

    pub fn return_statement(&mut self, ty: &Type) -> Stmt {
        let value = self.expr(ty, 2);
        Code::new(format!("return {value};"), move |m| Flow::Return(value.run(m)))
    }

    fn branch(&mut self, exits: &Exits, depth: u32) -> Stmt {
        let (hint, test, then) =
            (self.pick(&["", "", "[branch] ", "[flatten] "]), self.test(), self.block(exits, depth));
        let otherwise = self.rng.bool().then(|| self.block(exits, depth));
        let tail = otherwise.as_ref().map_or(String::new(), |otherwise| format!(" else {otherwise}"));
        Code::new(format!("{hint}if ({test}) {then}{tail}"), move |m| match &otherwise {
            _ if test.run(m)[0] != 0 => then.run(m),
            Some(otherwise) => otherwise.run(m),
            None => Flow::Next,
        })
    }

    fn repetition(&mut self, exits: &Exits, depth: u32) -> Stmt {
        let (bound, hint) = (self.index(5), self.pick(&["", "[unroll] ", "[loop] "]));
        let outer = self.scope.len();
        let counter = self.add_variable(&Type::INT, false);
        let body = self.block(&Exits { can_break: true, can_continue: true, ..exits.clone() }, depth);
        self.scope.truncate(outer);
        let (text, first, tests_last) = match self.rng.u32(..4) {
            0 => (format!("{{ int {counter} = 0; {hint}do {body} while (++{counter} < {bound}); }}"), 0, true),
            1 => (format!("{{ int {counter} = 0; {hint}while ({counter}++ < {bound}) {body} }}"), 1, false),
            _ => (format!("{hint}for (int {counter} = 0; {counter} < {bound}; ++{counter}) {body}"), 0, false),
        };
        Code::new(text, move |m| {
            let address = counter.run(m)[0];
            let mut done = 0;
            while ((tests_last && done == 0) || done < bound.run(m)) && m.may_iterate() {
                m.memory[address] = (done + first) as u32;
                match body.run(m) {
                    Flow::Break => break,
                    Flow::Next | Flow::Continue => done += 1,
                    flow @ Flow::Return(_) => return flow,
                }
            }
            Flow::Next
        })
    }

    fn switch(&mut self, exits: &Exits, depth: u32) -> Stmt {
        let selector = self.expr(&Type::INT, 1);
        let mut labels = vec![None, Some(0), Some(1), Some(2), Some(3)];
        self.rng.shuffle(&mut labels);
        labels.truncate(self.rng.usize(1..=4));
        let (mut text, mut cases) = (format!("switch ({selector} & 3) {{\n"), Vec::new());
        for label in &labels {
            let mut case = vec![self.block(&Exits { can_break: true, ..exits.clone() }, depth)];
            case.extend((self.rng.u32(..3) > 0).then(|| Code::new("break;".into(), |_| Flow::Break)));
            let (case, label) = (braced(case), label.map_or("default".into(), |value| format!("case {value}")));
            text += &format!("{label}: {case}\n");
            cases.push(case);
        }
        Code::new(text + "}", move |m| {
            let start = [Some(selector.run(m)[0] & 3), None].iter().find_map(|x| labels.iter().position(|l| l == x));
            match run_all(&cases[start.unwrap_or(cases.len())..], m) {
                Flow::Break => Flow::Next,
                flow => flow,
            }
        })
    }
}

/// Adds each scalar of a place to the hash.
pub fn observe(ty: &Type, place: &Place) -> Stmt {
    let (kinds, place) = (ty.kinds(), place.clone());
    let calls: Vec<String> = scalar_paths(ty).iter().map(|path| format!("observe({place}{path});")).collect();
    Code::new(calls.join(" "), move |m| {
        for (address, &kind) in place.run(m).into_iter().zip(&kinds) {
            let bits = m.memory[address];
            let word = if kind == Kind::Float { ((f32::from_bits(bits) * 16.0) as i32).cast_unsigned() } else { bits };
            m.hash = (m.hash.rotate_left(5) ^ word).wrapping_mul(0x9e37_79b1);
        }
        Flow::Next
    })
}

pub fn assign(text: String, place: Place, value: Expr) -> Stmt {
    Code::new(text, move |m| {
        let (addresses, values) = (place.run(m), value.run(m));
        m.write(&addresses, &values);
        Flow::Next
    })
}

pub fn braced(statements: Vec<Stmt>) -> Stmt {
    let lines = statements.iter().flat_map(|statement| statement.text.lines()).map(|line| format!("  {line}\n"));
    Code::new(format!("{{\n{}}}", lines.collect::<String>()), move |m| run_all(&statements, m))
}

fn run_all(statements: &[Stmt], machine: &mut Machine) -> Flow {
    let mut flows = statements.iter().map(|statement| statement.run(machine));
    flows.find(|flow| !matches!(flow, Flow::Next)).unwrap_or(Flow::Next)
}

/// What follows the name of a variable to reach each of its scalars.
fn scalar_paths(ty: &Type) -> Vec<String> {
    let under =
        |step: String, part: &Type| scalar_paths(part).iter().map(|path| format!("{step}{path}")).collect::<Vec<_>>();
    let elements = |part: &Type, count: usize| (0..count).flat_map(|index| under(format!("[{index}]"), part)).collect();
    match ty {
        Type::Numeric(_, 1, 1) => vec![String::new()],
        &Type::Numeric(kind, 1, columns) => elements(&Type::Numeric(kind, 1, 1), columns),
        &Type::Numeric(kind, rows, columns) => elements(&Type::Numeric(kind, 1, columns), rows),
        Type::Array(element, length) => elements(element, *length),
        Type::Struct(_, fields) => {
            fields.iter().zip(0..).flat_map(|(field, index)| under(format!(".f{index}"), field)).collect()
        }
    }
}
