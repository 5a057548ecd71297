//! Whole programs, and the shader that runs several of them.

use std::rc::Rc;

use super::model::{Code, Kind, Machine, Place, Stmt, Type, list};
use super::stmt::{Exits, assign, braced, observe};

/// The contents of the buffer `In`, which are also the literals.
pub const INPUTS: [i32; 16] =
    [0, 1, 2, 3, 5, 8, 31, 33, -1, -2, -7, -100, 0x1234_5678, -0x3456_789a, i32::MAX, i32::MIN];

/// The words of the buffer `Out` for each program: its hash, then memory that it uses as a variable.
pub const OUTPUT_WORDS: usize = 3;

const PRELUDE: &str = "\
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u1);

static uint hash;
void observe(uint x) { hash = ((hash << 5 | hash >> 27) ^ x) * 0x9e3779b1u; }
void observe(int x) { observe(uint(x)); }
void observe(bool x) { observe(uint(x)); }
void observe(float x) { observe(int(x * 16)); }
";

/// A namespace of HLSL with a function `run`, and the hash that calling it leaves.
pub struct Program {
    pub seed: u64,
    text: String,
    pub hash: u32,
}

impl Program {
    /// The same seed always gives the same program.
    pub fn generate(seed: u64) -> Program {
        let mut rng = fastrand::Rng::with_seed(seed);
        loop {
            let mut generator = Generator { rng: rng.fork(), ..Generator::default() };
            let run = generator.program();
            let mut machine = Machine::new(generator.memory_size);
            run.run(&mut machine);
            if !machine.is_spoilt {
                return Program { seed, text: run.text, hash: machine.hash };
            }
        }
    }
}

/// A compute shader that runs each of `programs` in turn.
pub fn shader(programs: &[Program]) -> String {
    let (mut text, mut calls) = (PRELUDE.to_owned(), String::new());
    for (position, Program { seed, text: body, .. }) in programs.iter().enumerate() {
        text += &format!("\nnamespace p{seed} {{\nstatic const uint base = {};\n{body}}}\n", position * OUTPUT_WORDS);
        calls += &format!("  hash = 0; p{seed}::run(); Out[p{seed}::base] = hash;\n");
    }
    text + &format!("\n[numthreads(1, 1, 1)]\nvoid main() {{\n{calls}}}\n")
}

#[derive(Clone)]
pub struct Variable {
    pub ty: Type,
    pub place: Place,
    pub is_writable: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    In,
    Out,
    InOut,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub params: Vec<(Mode, Variable)>,
    pub result: Type,
    pub body: Stmt,
}

#[derive(Default)]
pub struct Generator {
    pub rng: fastrand::Rng,
    pub scope: Vec<Variable>,
    pub functions: Vec<Function>,
    /// The types of variables. There are few, so that variables of the right type are often at hand.
    types: Vec<Type>,
    /// The text at namespace scope so far.
    declarations: String,
    memory_size: usize,
}

impl Generator {
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn kind(&mut self) -> Kind {
        self.pick(&[Kind::Bool, Kind::Int, Kind::Int, Kind::Uint, Kind::Float, Kind::Float])
    }

    pub fn any_type(&mut self) -> Type {
        self.pick(&self.types.clone())
    }

    fn allocate(&mut self, ty: &Type) -> Place {
        let addresses = self.memory_size..self.memory_size + ty.len();
        self.memory_size = addresses.end;
        Code::new(format!("v{}", addresses.start), move |_| addresses.clone().collect())
    }

    /// Brings a new variable into scope. The caller writes its declaration.
    pub fn add_variable(&mut self, ty: &Type, is_writable: bool) -> Place {
        let place = self.allocate(ty);
        self.scope.push(Variable { ty: ty.clone(), place: place.clone(), is_writable });
        place
    }

    /// Declares a static variable, which starts as zero.
    pub fn add_static(&mut self, ty: &Type) -> Place {
        let place = self.allocate(ty);
        self.declarations += &format!("static {};\n", ty.declare(&place.text));
        place
    }

    fn choose_types(&mut self) {
        self.types = vec![Type::INT, Type::BOOL];
        for columns in [1, self.rng.usize(2..=4), self.rng.usize(2..=4)] {
            let kind = self.kind();
            self.types.push(Type::Numeric(kind, 1, columns));
        }
        for name in ["A", "B"] {
            let ty = match self.rng.u32(..3) {
                0 => Type::Numeric(self.kind(), 2, self.rng.usize(2..=3)),
                1 => Type::Array(Rc::new(self.any_type()), self.rng.usize(2..=3)),
                _ => {
                    let fields: Rc<[Type]> = (0..self.rng.u32(2..=3)).map(|_| self.any_type()).collect();
                    let members = fields.iter().zip(0..).map(|(ty, index)| ty.declare(&format!("f{index}")) + "; ");
                    self.declarations += &format!("struct {name} {{ {}}};\n", members.collect::<String>());
                    Type::Struct(name.into(), fields)
                }
            };
            self.types.push(ty);
        }
    }

    /// Variables in private and buffer memory.
    fn add_globals(&mut self) {
        let ty = self.any_type();
        let place = self.add_static(&ty);
        self.scope.push(Variable { ty, place, is_writable: true });
        for word in 1..OUTPUT_WORDS {
            let mut place = self.allocate(&Type::INT);
            place.text = format!("Out[base + {word}]");
            self.scope.push(Variable { ty: Type::INT, place, is_writable: true });
        }
    }

    fn add_function(&mut self) {
        let (outer, name) = (self.scope.len(), format!("function{}", self.functions.len()));
        let (mut params, mut texts, mut statements) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..self.rng.u32(..=3) {
            let modes = [(Mode::In, "in"), (Mode::Out, "out"), (Mode::InOut, "inout")];
            let ((mode, keyword), ty) = (self.pick(&modes), self.any_type());
            let first_value = (mode == Mode::Out).then(|| self.expr(&ty, 1));
            let place = self.add_variable(&ty, true);
            statements.extend(first_value.map(|value| assign(format!("{place} = {value};"), place.clone(), value)));
            texts.push(format!("{keyword} {}", ty.declare(&place.text)));
            params.push((mode, Variable { ty, place, is_writable: true }));
        }
        let result = Some(self.any_type()).filter(|ty| !matches!(ty, Type::Array(..))).unwrap_or(Type::BOOL);
        let exits = Exits { result: result.clone(), can_break: false, can_continue: false };
        statements.extend([self.declaration(), self.statement(&exits, 2), self.statement(&exits, 1)]);
        statements.push(self.return_statement(&result));
        self.scope.truncate(outer);
        let body = braced(statements);
        self.declarations += &format!("{}({}) {body}\n", result.declare(&name), list(&texts));
        self.functions.push(Function { name, params, result, body });
    }

    fn program(&mut self) -> Stmt {
        self.choose_types();
        self.add_globals();
        (0..self.rng.u32(1..=2)).for_each(|_| self.add_function());
        let mut statements = vec![self.declaration(), self.declaration()];
        for function in self.functions.clone() {
            let call = self.call(&function);
            statements.push(self.declare(&function.result, call));
        }
        statements.extend(self.scope.iter().map(|variable| observe(&variable.ty, &variable.place)));
        let mut run = braced(statements);
        run.text = format!("{}void run() {run}\n", self.declarations);
        run
    }
}
