//! A session gives what a fresh compile gives, whatever came before.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Barrier, Mutex};

use fastrand::Rng;
use hlslc::{Cancelled, Job, Session};

const PROJECT: [(&str, &str); 4] = [
    (
        "config.h",
        "#pragma once
#ifndef TAPS
#define TAPS 2
#endif
#define SQUARE(x) ((x) * (x))
typedef float Real;
static const Real GAIN = 1.5;
",
    ),
    (
        "lib/light.h",
        "#ifndef LIGHT_H
#define LIGHT_H
#include \"../config.h\"
struct Light { float3 colour; Real range; Real fade(Real d) { return saturate(1 - d / range); } };
namespace shading { enum Model { Flat, Smooth }; }
template <typename T> T twice(T x) { return x + x; }
Real weight(int tap) { return 1.0 / (tap + 1); }
Real weight(Real tap) { return SQUARE(tap) * GAIN; }
cbuffer Scene : register(b1) { Light sun; float2 texel; }
#endif
",
    ),
    (
        "blur.hlsl",
        "#include \"lib/light.h\"
Texture2D source;
SamplerState linearSampler;
float2 unused(float3 v) { return v; }
float4 main(float2 uv : TEXCOORD) : SV_Target {
    float4 sum = 0;
    [unroll] for (int i = 0; i < TAPS; ++i) sum += source.Sample(linearSampler, uv + i * texel) * weight(i);
    return twice(sum) * sun.fade(uv.x);
}
",
    ),
    (
        "sum.hlsl",
        "#include \"config.h\"
#include \"lib/light.h\"
RWStructuredBuffer<Real> values;
[numthreads(TAPS, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    if (id == shading::Smooth) return;
    values[id] = twice(weight(values[id])) + 3;
}
",
    ),
];

const INSERTIONS: &[&str] = &[
    "\n",
    "// comment\n",
    "{",
    "}",
    ";",
    "(",
    "/*",
    "#if TAPS > 2\n",
    "#endif\n",
    "#undef TAPS\n",
    "#define GAIN 4\n",
    "#define Real int\n",
    "#include \"config.h\"\n",
    "#include \"blur.hlsl\"\n",
    "#line 70\n",
    "float extra;\n",
    "Real weight(uint tap) { return 7; }\n",
    "struct Light;\n",
    "#pragma pack_matrix(row_major)\n",
];

/// A session, beside the plain truth about its files and jobs.
struct Editor {
    session: Session,
    files: BTreeMap<&'static str, String>,
    jobs: [Job; 3],
    random: Rng,
}

impl Editor {
    fn new(seed: u64) -> Editor {
        let job = |file, args: &[&str]| Job::new(file, args).unwrap();
        let jobs =
            [job("blur.hlsl", &["-Tps_6_0"]), job("blur.hlsl", &["-Tps_6_0", "-Zi"]), job("sum.hlsl", &["-Tcs_6_0"])];
        let session = Session::with_file_system(|_: &Path| None);
        let mut editor = Editor { session, files: BTreeMap::new(), jobs, random: Rng::with_seed(seed) };
        editor.restore();
        editor
    }

    fn set(&mut self, name: &'static str, text: String) {
        self.session.set_file(name, &text);
        self.files.insert(name, text);
    }

    fn restore(&mut self) {
        PROJECT.into_iter().for_each(|(name, text)| self.set(name, text.to_owned()));
    }

    fn edit(&mut self) {
        let (name, original) = PROJECT[self.random.usize(..PROJECT.len())];
        let mut text = self.files.get(name).map_or(original, String::as_str).to_owned();
        let at = self.random.usize(..=text.len());
        let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        match self.random.u8(..12) {
            0 => {
                self.files.remove(name);
                return self.session.remove_file(name);
            }
            1 => return self.change_a_define(),
            2..5 => return self.restore(),
            5 => text.replace_range(at..text.len().min(at + self.random.usize(1..20)), ""),
            6..9 => text.insert_str(line_start, INSERTIONS[self.random.usize(..INSERTIONS.len())]),
            _ => {
                let digit = text[at..]
                    .find(|c: char| c.is_ascii_digit())
                    .map_or(text.len()..text.len(), |i| at + i..at + i + 1);
                text.replace_range(digit, &self.random.u8(1..5).to_string());
            }
        }
        self.set(name, text);
    }

    fn change_a_define(&mut self) {
        let job = &mut self.jobs[self.random.usize(..3)];
        self.session.forget(job);
        job.options.macros.clear();
        *job = job.clone().define("TAPS", self.random.u8(1..5)).define("NOISE", self.random.u32(..));
    }

    fn fresh(&self, job: &Job) -> hlslc::Compilation {
        hlslc::compile(job, &|path: &Path| {
            self.files.get(&*path.to_str()?.replace('\\', "/")).map(|text| text.clone().into())
        })
    }
}

#[test]
fn random_edits_give_what_a_fresh_compile_gives() {
    let edits = std::env::var("HLSLC_EDITS").map_or(2000, |count| count.parse().unwrap());
    let mut editor = Editor::new(1);
    let mut successes = 0;
    for edit in 0..edits {
        editor.edit();
        // A job that is left out now is several edits behind when its turn comes.
        let job = &editor.jobs[editor.random.usize(..3)];
        let compilation = editor.session.compile(job).unwrap();
        assert_eq!(*compilation, editor.fresh(job), "edit {edit} of {:#?}", editor.files);
        successes += usize::from(compilation.succeeded());
    }
    assert!((edits / 4..edits * 3 / 4).contains(&successes), "{successes} of {edits} compiled");
}

#[test]
fn recompile_names_the_outputs_that_an_edit_changed() {
    let mut editor = Editor::new(0);
    editor.jobs.iter().for_each(|job| assert!(editor.session.compile(job).unwrap().succeeded()));
    let mut changes_after = |index: usize, from, to| {
        editor.set(PROJECT[index].0, PROJECT[index].1.replace(from, to));
        let changes = editor.session.recompile().unwrap();
        let describe =
            |change: &hlslc::Change| (editor.jobs.iter().position(|job| *job == *change.job), change.has_new_module);
        changes.iter().map(describe).collect::<Vec<_>>()
    };
    assert_eq!(changes_after(3, "+ 3", "+ 4"), [(Some(2), true)]);
    assert_eq!(changes_after(3, "+ 3", "+ 2 * 2"), []);
    assert_eq!(changes_after(3, "+ 3", "+"), [(Some(2), false)]);
}

#[test]
fn permutations_that_reach_the_same_code_share_one_module() {
    let Editor { session, jobs: [blur, ..], .. } = Editor::new(0);
    let [plain, unreached, reached] = [("NOISE", "1"), ("unused", "renamed"), ("TAPS", "3")]
        .map(|(name, value)| session.compile(&blur.clone().define(name, value)).unwrap());
    assert!(std::ptr::eq(plain.spirv().unwrap(), unreached.spirv().unwrap()));
    assert_ne!(plain.spirv(), reached.spirv());
}

#[test]
fn threads_compile_while_another_edits() {
    let editor = Editor::new(0);
    let Editor { session, jobs, .. } = &editor;
    let (name, original) = PROJECT[0];
    std::thread::scope(|scope| {
        for job in jobs {
            scope.spawn(move || (0..30).for_each(|_| assert!(session.compile(job).unwrap().succeeded())));
        }
        (0..30).for_each(|gain| session.set_file(name, original.replace("1.5", &gain.to_string())));
        session.set_file(name, original);
    });
    jobs.iter().for_each(|job| assert_eq!(*session.compile(job).unwrap(), editor.fresh(job)));
}

#[test]
fn cancelling_stops_a_compile_and_leaves_the_session_usable() {
    static STARTED: Barrier = Barrier::new(2);
    static FIRST_READ: Mutex<bool> = Mutex::new(true);
    let session = Session::with_file_system(|_: &Path| {
        if std::mem::take(&mut *FIRST_READ.lock().unwrap()) {
            STARTED.wait();
            std::thread::sleep(std::time::Duration::from_millis(500));
        }
        Some("float4 main() : SV_Target { return 1; }".into())
    });
    let job = Job::new("a.hlsl", &["-Tps_6_0"]).unwrap();
    std::thread::scope(|scope| {
        let compile = scope.spawn(|| session.compile(&job));
        STARTED.wait();
        session.cancel();
        assert_eq!(compile.join().unwrap(), Err(Cancelled));
    });
    assert!(session.compile(&job).unwrap().succeeded());
}

#[test]
fn memory_is_flat_over_many_edits() {
    let mut editor = Editor::new(2);
    let mut serial = 0;
    let mut growth_over = |edits| {
        let edit_and_compile = || {
            for _ in 0..edits {
                // Text that was never seen before, so that no cache can settle.
                serial += 1;
                editor.set("config.h", PROJECT[0].1.replace("1.5", &serial.to_string()));
                editor.edit();
                editor.session.compile(&editor.jobs[serial % 3]).unwrap();
            }
        };
        allocation_counter::measure(edit_and_compile).bytes_current
    };
    let edits = std::env::var("HLSLC_EDITS").map_or(1500, |count| count.parse().unwrap());
    let (warming_up, later) = (growth_over(500), growth_over(edits));
    println!("{warming_up} bytes after 500 edits, {later} more after another {edits}");
    // Keeping anything at all of each edit would take far more than this.
    assert!(later < 64 * edits);
}

/// The body of `second` replays instances that the body of `first` made, and outlives it.
#[test]
fn an_instance_keeps_its_variables_when_its_first_user_goes() {
    let source = |calls: &str| {
        format!(
            "RWStructuredBuffer<int> values;
             template <class T> T load() {{ return values[1]; }}
             template <class T> struct Seed {{ static T value; }};
             template <class T> T Seed<T>::value = load<T>();
             template <class T> struct Counter {{ static T count; static T next() {{ return ++count; }} }};
             template <class T> T Counter<T>::count = Seed<T>::value * 2;
             template <class T> T first() {{ return Counter<T>::next(); }}
             template <class T> T second() {{ return Counter<T>::next() * 3; }}
             [numthreads(1, 1, 1)] void main() {{ values[0] = {calls}; }}"
        )
    };
    let (session, job) = (Session::with_file_system(|_: &Path| None), Job::new("a.hlsl", &["-Tcs_6_0"]).unwrap());
    for calls in ["first<int>() + second<int>()", "second<int>()", "first<int>()"] {
        session.set_file("a.hlsl", source(calls));
        let fresh = hlslc::compile(&job, &|_: &Path| Some(source(calls).into()));
        assert!(fresh.succeeded(), "{}", fresh.messages());
        assert_eq!(*session.compile(&job).unwrap(), fresh, "{calls}");
    }
}
