//! Random expressions and places. None has a side effect, so the order of evaluation never matters.

use super::model::{Code, Expr, Kind, Place, Type, list};
use super::operations::{COMPARISONS, Componentwise, compare};
use super::program::{Generator, INPUTS, Variable};

impl Generator {
    pub fn expr(&mut self, ty: &Type, depth: u32) -> Expr {
        let &Type::Numeric(kind, rows, columns) = ty else { return self.leaf(ty) };
        if depth == 0 {
            return self.leaf(ty);
        }
        let depth = depth - 1;
        match self.rng.u32(..16) {
            0 | 1 => self.leaf(ty),
            2 => self.conditional(ty, depth),
            3 | 4 => self.conversion(kind, rows, columns, depth),
            5 | 6 if rows * columns > 1 => self.constructor(kind, rows, columns, depth),
            7 if rows == 1 => self.swizzled(kind, columns, depth),
            8 if kind != Kind::Bool => self.product(kind, rows, columns, depth),
            5..=12 if kind == Kind::Bool => self.condition(rows, columns, depth),
            _ => self.componentwise(ty, kind, depth),
        }
    }

    fn conditional(&mut self, ty: &Type, depth: u32) -> Expr {
        let (test, then, otherwise) = (self.expr(&Type::BOOL, depth), self.expr(ty, depth), self.expr(ty, depth));
        Code::new(format!("({test} ? {then} : {otherwise})"), move |m| {
            if test.run(m)[0] != 0 { then.run(m) } else { otherwise.run(m) }
        })
    }

    fn leaf(&mut self, ty: &Type) -> Expr {
        let variables = self.scope.clone();
        let found = (0..8).find_map(|_| self.place_in(&variables, false).filter(|(found, _)| found == ty));
        match found.filter(|_| self.rng.u32(..6) > 0) {
            Some((_, place)) => Code::new(place.text.clone(), move |m| {
                let addresses = place.run(m);
                m.read(&addresses)
            }),
            None => match *ty {
                Type::Numeric(kind, 1, 1) => self.scalar(kind),
                Type::Numeric(kind, rows, columns) if self.rng.bool() => self.constructor(kind, rows, columns, 0),
                _ => {
                    let flag = self.scalar(Kind::Bool);
                    cast(flag, &Type::BOOL, ty)
                }
            },
        }
    }

    /// A literal, or an input that the compiler cannot know.
    fn scalar(&mut self, kind: Kind) -> Expr {
        let position = self.rng.usize(..INPUTS.len());
        let input = INPUTS[position];
        let (text, bits) = match (kind, self.rng.bool()) {
            (Kind::Bool, true) => (format!("(In[{position}] > 2)"), u32::from(input > 2)),
            (Kind::Bool, false) => ((input > 2).to_string(), u32::from(input > 2)),
            (Kind::Int, true) => (format!("In[{position}]"), input.cast_unsigned()),
            (Kind::Int, false) => (format!("int({input})"), input.cast_unsigned()),
            (Kind::Uint, true) => (format!("uint(In[{position}])"), input.cast_unsigned()),
            (Kind::Uint, false) => (format!("{}u", input.cast_unsigned()), input.cast_unsigned()),
            (Kind::Float, true) => (format!("float(In[{position}] >> 29)"), ((input >> 29) as f32).to_bits()),
            (Kind::Float, false) => {
                let number = (input % 7) as f32 / 2.0;
                (format!("({number:?}f)"), number.to_bits())
            }
        };
        Code::new(text, move |_| vec![bits])
    }

    fn componentwise(&mut self, ty: &Type, kind: Kind, depth: u32) -> Expr {
        let is_matrix = !matches!(ty, Type::Numeric(_, 1, _));
        let mut choices = Componentwise::all(kind);
        choices.retain(|operation| !is_matrix || kind == Kind::Float || operation.text.starts_with('('));
        let operation = self.pick(&choices);
        let arity = operation.text.matches(['A', 'B', 'C']).count();
        let mut operands: Vec<Expr> = (0..arity).map(|_| self.expr(ty, depth)).collect();
        // Rules such as `x - x` and `x * s` need operands that chance would seldom give.
        match self.rng.u32(..10) {
            0 if arity > 1 => operands[1] = operands[0].clone(),
            1 | 2 if arity > 1 && operation.text.starts_with('(') => {
                let (scalar, length) = (self.expr(&Type::Numeric(kind, 1, 1), depth), ty.len());
                operands[1] = Code::new(scalar.text.clone(), move |m| scalar.run(m).repeat(length));
            }
            _ => {}
        }
        let spell = |c: char| "ABC".find(c).map_or(c.to_string(), |position| operands[position].text.clone());
        Code::new(operation.text.chars().map(spell).collect(), move |m| {
            let values: Vec<Vec<u32>> = operands.iter().map(|operand| operand.run(m)).collect();
            let operand = |position: usize, lane: usize| values.get(position).map_or(0, |value| value[lane]);
            (0..values[0].len()).map(|lane| operation.apply(m, [0, 1, 2].map(|at| operand(at, lane)))).collect()
        })
    }

    fn condition(&mut self, rows: usize, columns: usize, depth: u32) -> Expr {
        match self.rng.u32(..6) {
            0 | 1 if rows * columns == 1 => {
                let (first, second) = (self.expr(&Type::BOOL, depth), self.expr(&Type::BOOL, depth));
                short_circuit(first, self.rng.bool(), second)
            }
            2 if rows * columns == 1 => {
                let ty = Type::Numeric(Kind::Bool, 1, self.rng.usize(2..=4));
                let (flags, is_all) = (self.expr(&ty, depth), self.rng.bool());
                Code::new(format!("{}({flags})", if is_all { "all" } else { "any" }), move |m| {
                    vec![u32::from(flags.run(m).contains(&u32::from(!is_all)) != is_all)]
                })
            }
            _ => {
                let (kind, (symbol, holds)) =
                    (self.pick(&[Kind::Int, Kind::Uint, Kind::Float]), self.pick(&COMPARISONS));
                let [a, b] = [(); 2].map(|()| self.expr(&Type::Numeric(kind, rows, columns), depth));
                Code::new(format!("({a} {symbol} {b})"), move |m| {
                    let pairs = a.run(m).into_iter().zip(b.run(m));
                    pairs.map(|(a, b)| u32::from(holds[(compare(kind, a, b) as i8 + 1) as usize])).collect()
                })
            }
        }
    }

    fn conversion(&mut self, to: Kind, rows: usize, columns: usize, depth: u32) -> Expr {
        let from = match to {
            Kind::Uint => self.pick(&[Kind::Bool, Kind::Int]),
            _ => self.kind(),
        };
        let wider = if columns > 1 { self.rng.usize(columns..=4) } else { 1 };
        let source = if self.rng.u32(..4) == 0 { Type::Numeric(from, 1, 1) } else { Type::Numeric(from, rows, wider) };
        let mut value = self.expr(&source, depth);
        if to == Kind::Float && matches!(from, Kind::Int | Kind::Uint) {
            let whole = value;
            value = Code::new(format!("({whole} & 7)"), move |m| whole.run(m).iter().map(|bits| bits & 7).collect());
        }
        cast(value, &source, &Type::Numeric(to, rows, columns))
    }

    fn constructor(&mut self, kind: Kind, rows: usize, columns: usize, depth: u32) -> Expr {
        let (mut pieces, mut missing) = (Vec::new(), rows * columns);
        while missing > 0 {
            let length = if depth == 0 { 1 } else { self.rng.usize(1..=missing.min(4)) };
            pieces.push(self.expr(&Type::Numeric(kind, 1, length), depth.saturating_sub(1)));
            missing -= length;
        }
        let text = format!("{}({})", Type::Numeric(kind, rows, columns).declare(""), list(&pieces));
        Code::new(text, move |m| pieces.iter().flat_map(|piece| piece.run(m)).collect())
    }

    fn swizzled(&mut self, kind: Kind, length: usize, depth: u32) -> Expr {
        let columns = self.rng.usize(2..=4);
        let vector = self.expr(&Type::Numeric(kind, 1, columns), depth);
        let lanes: Vec<usize> = (0..length).map(|_| self.rng.usize(..columns)).collect();
        select_scalars(vector, 1, columns, lanes)
    }

    /// `mul` or `dot`.
    fn product(&mut self, kind: Kind, rows: usize, columns: usize, depth: u32) -> Expr {
        let inner = self.rng.usize(2..=3);
        let is_column = rows == 1 && columns > 1 && self.rng.bool();
        let (rows, columns) = if is_column { (columns, 1) } else { (rows, columns) };
        let right_type = if columns == 1 { Type::Numeric(kind, 1, inner) } else { Type::Numeric(kind, inner, columns) };
        let (left, right) = (self.expr(&Type::Numeric(kind, rows, inner), depth), self.expr(&right_type, depth));
        let [add, multiply] = ["+", "*"].map(|symbol| Componentwise::infix(kind, symbol).expect("numbers have both"));
        Code::new(format!("{}({left}, {right})", if rows * columns == 1 { "dot" } else { "mul" }), move |m| {
            let (left, right) = (left.run(m), right.run(m));
            let entry = |at: usize| {
                (0..inner).fold(0, |sum, k| {
                    let term =
                        multiply.apply(m, [left[at / columns * inner + k], right[k * columns + at % columns], 0]);
                    add.apply(m, [sum, term, 0])
                })
            };
            (0..rows * columns).map(entry).collect()
        })
    }

    /// One of `variables`, or a part of one.
    pub fn place_in(&mut self, variables: &[Variable], is_written: bool) -> Option<(Type, Place)> {
        let variable = self.rng.choice(variables)?;
        let (mut ty, mut place) = (variable.ty.clone(), variable.place.clone());
        if is_written && !variable.is_writable {
            return None;
        }
        while ty.len() > 1 && self.rng.u32(..3) > 0 {
            let is_last = matches!(ty, Type::Numeric(..)) && self.rng.bool();
            (ty, place) = if is_last { self.swizzled_place(&ty, place) } else { self.part(&ty, place) };
            if is_last {
                break;
            }
        }
        Some((ty, place))
    }

    fn swizzled_place(&mut self, ty: &Type, whole: Place) -> (Type, Place) {
        let &Type::Numeric(kind, rows, columns) = ty else { unreachable!("only numbers have swizzles") };
        let mut lanes: Vec<usize> = (0..rows * columns).collect();
        self.rng.shuffle(&mut lanes);
        lanes.truncate(self.rng.usize(1..=4));
        (Type::Numeric(kind, 1, lanes.len()), select_scalars(whole, rows, columns, lanes))
    }

    fn part(&mut self, ty: &Type, whole: Place) -> (Type, Place) {
        let (part, count) = match ty {
            Type::Struct(_, fields) => {
                let index = self.rng.usize(..fields.len());
                let start: usize = fields[..index].iter().map(Type::len).sum();
                let range = start..start + fields[index].len();
                let field = Code::new(format!("{whole}.f{index}"), move |m| whole.run(m)[range.clone()].to_vec());
                return (fields[index].clone(), field);
            }
            Type::Array(element, length) => (Type::clone(element), *length),
            &Type::Numeric(kind, 1, columns) => (Type::Numeric(kind, 1, 1), columns),
            &Type::Numeric(kind, rows, columns) => (Type::Numeric(kind, 1, columns), rows),
        };
        let (index, size) = (self.index(count), part.len());
        (part, Code::new(format!("{whole}[{index}]"), move |m| whole.run(m)[index.run(m) * size..][..size].to_vec()))
    }

    /// An index below `count`: a literal, or one made of an integer variable, such as a loop's counter.
    pub fn index(&mut self, count: usize) -> Code<usize> {
        let integers: Vec<Variable> = self.scope.iter().filter(|variable| variable.ty == Type::INT).cloned().collect();
        let fixed = self.rng.usize(..count);
        match self.rng.choice(integers).filter(|_| self.rng.bool()) {
            Some(Variable { place, .. }) => Code::new(format!("uint({place}) % {count}"), move |m| {
                let address = place.run(m)[0];
                m.memory[address] as usize % count
            }),
            None => Code::new(fixed.to_string(), move |_| fixed),
        }
    }
}

/// A swizzle of a vector or a matrix, be it a value or a place.
fn select_scalars<T: Copy + 'static>(
    whole: Code<Vec<T>>,
    rows: usize,
    columns: usize,
    lanes: Vec<usize>,
) -> Code<Vec<T>> {
    let name = |&lane: &usize| match rows {
        1 => "xyzw"[lane..=lane].to_owned(),
        _ => format!("_m{}{}", lane / columns, lane % columns),
    };
    Code::new(format!("{whole}.{}", lanes.iter().map(name).collect::<String>()), move |m| {
        let scalars = whole.run(m);
        lanes.iter().map(|&lane| scalars[lane]).collect()
    })
}

pub fn short_circuit(first: Expr, is_or: bool, second: Expr) -> Expr {
    Code::new(format!("({first} {} {second})", if is_or { "||" } else { "&&" }), move |m| {
        if (first.run(m)[0] != 0) == is_or { vec![is_or.into()] } else { second.run(m) }
    })
}

/// A cast that spreads a scalar, or keeps the first columns of each row.
fn cast(value: Expr, from: &Type, to: &Type) -> Expr {
    let &Type::Numeric(kind, _, from_columns) = from else { unreachable!("only numbers are cast") };
    let (kinds, is_spread) = (to.kinds(), from.len() == 1);
    let columns = if let Type::Numeric(_, _, columns) = *to { columns } else { 1 };
    Code::new(format!("(({}){value})", to.declare("")), move |m| {
        let scalars = value.run(m);
        let source = |at: usize| scalars[if is_spread { 0 } else { at / columns * from_columns + at % columns }];
        kinds.iter().enumerate().map(|(at, &to)| m.convert(source(at), kind, to)).collect()
    })
}
