//! Types, and the machine on which a generated program is run to find what it should give.

use std::rc::Rc;

/// Floats stay multiples of 1/16 below this, so that every sum and product is exact however it is regrouped or fused.
const FLOAT_LIMIT: f32 = 256.0;
/// lavapipe ends a shader's loops after 65,535 iterations in all, which a whole batch has to stay under.
const MAX_ITERATIONS: u32 = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Bool,
    Int,
    Uint,
    Float,
}

#[derive(Clone, PartialEq)]
pub enum Type {
    /// Rows and columns; a vector is one row.
    Numeric(Kind, usize, usize),
    Array(Rc<Type>, usize),
    /// The fields are called `f0`, `f1` and so on.
    Struct(Rc<str>, Rc<[Type]>),
}

impl Type {
    pub const BOOL: Type = Type::Numeric(Kind::Bool, 1, 1);
    pub const INT: Type = Type::Numeric(Kind::Int, 1, 1);

    /// The kind of each scalar, in flattened order.
    pub fn kinds(&self) -> Vec<Kind> {
        match self {
            Type::Numeric(kind, rows, columns) => vec![*kind; rows * columns],
            Type::Array(element, length) => element.kinds().repeat(*length),
            Type::Struct(_, fields) => fields.iter().flat_map(Type::kinds).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.kinds().len()
    }

    /// The declaration of `name` with this type, or the type alone if that is empty.
    pub fn declare(&self, name: &str) -> String {
        let base = match self {
            Type::Array(element, length) => return element.declare(&format!("{name}[{length}]")),
            Type::Struct(name, _) => name.to_string(),
            Type::Numeric(kind, rows, columns) => {
                let scalar = ["bool", "int", "uint", "float"][*kind as usize];
                match (rows, columns) {
                    (1, 1) => scalar.to_owned(),
                    (1, _) => format!("{scalar}{columns}"),
                    _ => format!("{scalar}{rows}x{columns}"),
                }
            }
        };
        format!("{base} {name}").trim_end().to_owned()
    }
}

/// The state of a running program. Nothing recurses, so every variable has fixed addresses.
#[derive(Default)]
pub struct Machine {
    /// The bits of each scalar.
    pub memory: Vec<u32>,
    /// A hash of everything observed so far, which is the program's result.
    pub hash: u32,
    /// Set once the program has done something whose result is not exactly defined. It is then thrown away.
    pub is_spoilt: bool,
    iterations: u32,
}

impl Machine {
    pub fn new(size: usize) -> Machine {
        Machine { memory: vec![0; size], ..Machine::default() }
    }

    /// The bits of a float that an operation gave.
    pub fn float(&mut self, number: f32) -> u32 {
        self.is_spoilt |= number.abs() > FLOAT_LIMIT || (number * 16.0).fract() != 0.0;
        (number + 0.0).to_bits()
    }

    pub fn convert(&mut self, bits: u32, from: Kind, to: Kind) -> u32 {
        let number = f32::from_bits(bits);
        match (from, to) {
            _ if from == to => bits,
            (_, Kind::Bool) => u32::from(bits != 0),
            (Kind::Float, _) => {
                self.is_spoilt |= to == Kind::Uint && number < 0.0;
                (number as i32).cast_unsigned()
            }
            (Kind::Int, Kind::Float) => self.float(bits.cast_signed() as f32),
            (_, Kind::Float) => self.float(bits as f32),
            _ => bits,
        }
    }

    /// Counts an iteration of a loop, and tells whether to go on.
    pub fn may_iterate(&mut self) -> bool {
        self.iterations += 1;
        self.is_spoilt |= self.iterations > MAX_ITERATIONS;
        !self.is_spoilt
    }

    pub fn read(&self, addresses: &[usize]) -> Vec<u32> {
        addresses.iter().map(|&address| self.memory[address]).collect()
    }

    pub fn write(&mut self, addresses: &[usize], values: &[u32]) {
        addresses.iter().zip(values).for_each(|(&address, &value)| self.memory[address] = value);
    }
}

/// A piece of HLSL together with what it means.
pub struct Code<T> {
    pub text: String,
    meaning: Rc<dyn Fn(&mut Machine) -> T>,
}

impl<T> Clone for Code<T> {
    fn clone(&self) -> Self {
        Code { text: self.text.clone(), meaning: self.meaning.clone() }
    }
}

impl<T> std::fmt::Display for Code<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl<T> Code<T> {
    pub fn new(text: String, meaning: impl Fn(&mut Machine) -> T + 'static) -> Code<T> {
        Code { text, meaning: Rc::new(meaning) }
    }

    pub fn run(&self, machine: &mut Machine) -> T {
        (self.meaning)(machine)
    }
}

/// Gives the bits of its scalars.
pub type Expr = Code<Vec<u32>>;
/// Gives the addresses of its scalars.
pub type Place = Code<Vec<usize>>;
pub type Stmt = Code<Flow>;

/// How a statement ended.
pub enum Flow {
    Next,
    Break,
    Continue,
    Return(Vec<u32>),
}

/// The texts of `items` with commas between them.
pub fn list<T: ToString>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(", ")
}
