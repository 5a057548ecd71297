//! Inlining, branches and loops.

use expect_test::expect;

use crate::{check, check_legalized};

#[test]
fn an_early_return_becomes_a_select() {
    let text = r#"
        fn #0 "main" f32 exported {
          %x = Param f32
          %r = Call f32 #1 %x
          Return %r
        }
        fn #1 "half_if_positive" f32 {
          %y = Param f32
          %negative = FOrdLessThan bool %y f32(0.0)
          %if = If %negative { Return f32(0.0) } { Exit %if }
          %half = FMul f32 %y f32(0.5)
          Return %half
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32 exported {
          %0 = Param f32
          %1 = FOrdLessThan bool %0 f32(0.0)
          %2 = FMul f32 %0 f32(0.5)
          %3 = Select f32 %1 f32(0.0) %2
          Return %3
        }
    "#]],
    );
}

#[test]
fn a_return_from_a_loop_needs_a_block() {
    let text = r#"
        fn #0 "main" u32 exported {
          %n = Param u32
          %r = Call u32 #1 %n
          Return %r
        }
        fn #1 "find" u32 {
          %m = Param u32
          %loop = Loop u32(0) {
            %i = Param u32
            %done = IEqual bool %i u32(9)
            %a = If %done { Exit %loop } { Exit %a }
            %found = IEqual bool %i %m
            %b = If %found { Return %i } { Exit %b }
            Continue %loop
          } {
            %next = IAdd u32 %i u32(1)
            Repeat %loop %next
          }
          Return u32(100)
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" u32 exported {
          %0 = Param u32
          %1 = Block {
            %2 = Loop u32(0) {
              %3 = Param u32
              %4 = IEqual bool %3 u32(9)
              %5 = If %4 {
                Exit %2
              } {
                Exit %5
              }
              %6 = IEqual bool %0 %3
              %7 = If %6 {
                Exit %1 %3
              } {
                Exit %7
              }
              %8 = IAdd u32 %3 u32(1)
              Continue %2 %8
            } {
              %9 = Param u32
              Repeat %2 %9
            }
            Exit %1 u32(100)
          }
          %10 = Result u32
          Return %10
        }
    "#]],
    );
}

#[test]
fn a_loop_carries_only_what_changes() {
    let text = r#"
        $S = struct "S" { f32 "scale", f32 "sum" }
        fn #0 "main" f32 exported {
          %limit = Param f32
          %s = Variable ptr<Function, $S>
          Store %s $S(f32(2.0) f32(1.0))
          %scale = AccessChain ptr<Function, f32> %s i32(0)
          %sum = AccessChain ptr<Function, f32> %s i32(1)
          %loop = Loop {
            %a = Load f32 %sum
            %b = Load f32 %scale
            %more = FOrdLessThan bool %a %limit
            %if = If %more { Exit %if } { Exit %loop }
            %c = FMul f32 %a %b
            Store %sum %c
            Continue %loop
          } { Repeat %loop }
          %r = Load f32 %sum
          Return %r
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32 exported {
          %0 = Param f32
          %1 = Loop f32(1.0) {
            %2 = Param f32
            %3 = FOrdLessThan bool %2 %0
            %4 = If %3 {
              Exit %4
            } {
              Exit %1 %2
            }
            %5 = FMul f32 %2 f32(2.0)
            Continue %1 %5
          } {
            %6 = Param f32
            Repeat %1 %6
          }
          %7 = Result f32
          Return %7
        }
    "#]],
    );
}

#[test]
fn unrolling_keeps_a_break_that_is_not_decided() {
    let text = r#"
        @out = Variable ptr<Output, u32>
        fn #0 "main" void exported {
          %stop = Param u32
          %loop = Loop u32(1) [UNROLL] {
            %i = Param u32
            %more = ULessThan bool %i u32(4)
            %a = If %more { Exit %a } { Exit %loop }
            %hit = IEqual bool %i %stop
            %b = If %hit { Exit %loop } { Exit %b }
            Store @out %i
            Continue %loop
          } {
            %next = IMul u32 %i u32(2)
            Repeat %loop %next
          }
          Return
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" void exported {
          %0 = Param u32
          %1 = IEqual bool %0 u32(1)
          %2 = If %1 {
            Exit %2
          } {
            Store @0 u32(1)
            %3 = IEqual bool %0 u32(2)
            %4 = If %3 {
              Exit %4
            } {
              Store @0 u32(2)
              Exit %4
            }
            Exit %2
          }
          Return
        }
    "#]],
    );
}

#[test]
fn unrolling_stops_when_the_test_never_changes() {
    let text = r#"
        @flag = Variable ptr<Workgroup, bool>
        fn #0 "main" void exported {
          %go = Variable ptr<Function, bool> bool(1)
          %loop = Loop [UNROLL] {
            %more = Load bool %go
            %a = If %more { Exit %a } { Exit %loop }
            MemoryBarrier u32(2) u32(264)
            %stop = Load bool @flag
            %b = If %stop { Exit %loop } { Exit %b }
            Continue %loop
          } { Repeat %loop }
          Return
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" void exported {
          MemoryBarrier u32(2) u32(264)
          %0 = Load bool @0
          %1 = If %0 {
            Exit %1
          } {
            %2 = Loop [UNROLL] {
              MemoryBarrier u32(2) u32(264)
              %3 = Load bool @0
              %4 = If %3 {
                Exit %2
              } {
                Exit %4
              }
              Continue %2
            } {
              Repeat %2
            }
            Exit %1
          }
          Return
        }
    "#]],
    );
}

#[test]
fn a_constant_selector_picks_its_case() {
    let text = r#"
        fn #0 "main" u32 exported {
          %s = Switch u32(7) 0 u32(7) 1 { Exit %s u32(10) } { Exit %s u32(20) }
          %r = Result u32
          Return %r
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" u32 exported {
          Return u32(20)
        }
    "#]],
    );
}

#[test]
fn common_code_is_hoisted_but_wave_operations_stay() {
    let text = r#"
        @out = Variable ptr<Output, u32>
        fn #0 "main" void exported {
          %c = Param bool
          %x = Param u32
          %if = If %c {
            %a = IMul u32 %x %x
            %sum = GroupNonUniformIAdd u32 u32(3) 0 %a
            Store @out %sum
            Exit %if
          } {
            %b = IMul u32 %x %x
            %other = GroupNonUniformIAdd u32 u32(3) 0 %b
            Store @out %other
            Exit %if
          }
          Return
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" void exported {
          %0 = Param bool
          %1 = Param u32
          %2 = IMul u32 %1 %1
          %3 = If %0 {
            %4 = GroupNonUniformIAdd u32 u32(3) 0 %2
            Store @0 %4
            Exit %3
          } {
            %5 = GroupNonUniformIAdd u32 u32(3) 0 %2
            Store @0 %5
            Exit %3
          }
          Return
        }
    "#]],
    );
}

#[test]
fn a_branch_that_is_asked_for_or_may_trap_stays() {
    let text = r#"
        fn #0 "main" u32 exported {
          %c = Param bool
          %x = Param u32
          %a = If %c [DONT_FLATTEN] { Exit %a u32(1) } { Exit %a %x }
          %y = Result u32
          %b = If %c {
            %q = UDiv u32 %y %x
            Exit %b %q
          } { Exit %b %y }
          %z = Result u32
          Return %z
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" u32 exported {
          %0 = Param bool
          %1 = Param u32
          %2 = If %0 [DONT_FLATTEN] {
            Exit %2 u32(1)
          } {
            Exit %2 %1
          }
          %3 = Result u32
          %4 = If %0 {
            %5 = UDiv u32 %3 %1
            Exit %4 %5
          } {
            Exit %4 %3
          }
          %6 = Result u32
          Return %6
        }
    "#]],
    );
}

#[test]
fn a_loop_that_affects_nothing_goes() {
    let text = r#"
        fn #0 "main" void exported {
          %n = Param u32
          %loop = Loop %n {
            %i = Param u32
            %done = IEqual bool %i u32(0)
            %if = If %done { Exit %loop } { Exit %if }
            Continue %loop
          } {
            %next = ISub u32 %i u32(1)
            Repeat %loop %next
          }
          Return
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" void exported {
          %0 = Param u32
          Return
        }
    "#]],
    );
}

#[test]
fn legalising_keeps_calls_and_variables() {
    let text = r#"
        fn #0 "main" f32 exported {
          %v = Variable ptr<Function, f32> "v"
          Call #1 %v
          %r = Load f32 %v
          Return %r
        }
        fn #1 "set" void {
          %p = Param ptr<Function, f32> "p"
          Store %p f32(1.0)
          Return
        }
        fn #2 "unused" void { Return }"#;
    check_legalized(
        text,
        expect![[r#"
        fn #0 "main" f32 exported {
          %0 = Variable ptr<Function, f32> "v"
          Call #1 %0
          %1 = Load f32 %0
          Return %1
        }
        fn #1 "set" void {
          %2 = Param ptr<Function, f32> "p"
          Store %2 f32(1.0)
          Return
        }
    "#]],
    );
}

#[test]
fn one_constant_side_of_the_test_is_enough_to_unroll() {
    let text = r#"
        @out = Variable ptr<Output, u32>
        fn #0 "main" void exported {
          %wanted = Param bool
          %loop = Loop u32(0) [UNROLL] {
            %i = Param u32
            %in_range = ULessThan bool %i u32(1)
            %more = LogicalAnd bool %in_range %wanted
            %if = If %more { Exit %if } { Exit %loop }
            Store @out %i
            Continue %loop
          } {
            %next = IAdd u32 %i u32(1)
            Repeat %loop %next
          }
          Return
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" void exported {
          %0 = Param bool
          %1 = If %0 {
            Store @0 u32(0)
            Exit %1
          } {
            Exit %1
          }
          Return
        }
    "#]],
    );
}

#[test]
fn a_block_covers_an_exit_from_the_second_arm() {
    let text = r#"
        @out = Variable ptr<Output, u32>
        fn #0 "main" void exported {
          %a = Param bool
          %b = Param bool
          %c = Param bool
          %d = Param bool
          %block = Block {
            %outer = If %a {
              %inner = If %b {
                %innermost = If %c { Exit %block } { Exit %innermost }
                Exit %inner
              } { Exit %inner }
              Exit %outer
            } { Exit %block }
            %later = If %d {
              %within = If %b { Exit %block } { Exit %within }
              Exit %later
            } { Exit %later }
            Store @out u32(1)
            Exit %block
          }
          Return
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" void exported {
          %0 = Param bool
          %1 = Param bool
          %2 = Param bool
          %3 = Param bool
          %4 = Block {
            %5 = If %0 {
              Exit %5
            } {
              Exit %4
            }
            %6 = If %1 {
              %7 = If %2 {
                Exit %4
              } {
                Exit %7
              }
              Exit %6
            } {
              Exit %6
            }
            %8 = If %3 {
              %9 = If %1 {
                Exit %4
              } {
                Exit %9
              }
              Exit %8
            } {
              Exit %8
            }
            Store @0 u32(1)
            Exit %4
          }
          Return
        }
    "#]],
    );
}
