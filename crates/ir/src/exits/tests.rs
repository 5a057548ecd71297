use expect_test::{Expect, expect};

use crate::Module;

/// Lowers the exits of a function that has the parameters `%0: bool` and `%1: i32`.
fn check(body: &str, expected: Expect) {
    let mut module: Module =
        format!("fn #0 \"f\" i32 {{\n%0 = Param bool\n%1 = Param i32\n{body}\n}}").parse().unwrap();
    super::lower_exits(&mut module);
    module.verify().unwrap();
    expected.assert_eq(&module.to_string());
}

#[test]
fn a_branch_that_is_left_from_inside_another_gets_a_block() {
    check(
        "%2 = If %0 {
           %3 = If %0 {
             Exit %2 i32(7)
           } {
             Exit %3
           }
           Exit %2 %1
         } {
           Exit %2 i32(8)
         }
         %4 = Result i32
         Return %4",
        expect![[r#"
            fn #0 "f" i32 {
              %0 = Param bool
              %1 = Param i32
              %2 = Block {
                %3 = If %0 {
                  %4 = If %0 {
                    Exit %2 i32(7)
                  } {
                    Exit %4
                  }
                  Exit %2 %1
                } {
                  Exit %2 i32(8)
                }
                Unreachable
              }
              %5 = Result i32
              Return %5
            }
        "#]],
    );
}

#[test]
fn an_exit_from_a_last_loop_needs_no_flag() {
    check(
        "%2 = Block {
           %3 = Loop {
             %4 = If %0 {
               Exit %2 %1
             } {
               Exit %3
             }
             Continue %3
           } {
             Repeat %3
           }
           Exit %2 i32(7)
         }
         %5 = Result i32
         Return %5",
        expect![[r#"
            fn #0 "f" i32 {
              %0 = Param bool
              %1 = Param i32
              %2 = Loop {
                %3 = If %0 {
                  Exit %2 %1
                } {
                  Exit %2 i32(7)
                }
                Continue %2
              } {
                Repeat %2
              }
              %4 = Result i32
              Return %4
            }
        "#]],
    );
}

#[test]
fn an_exit_of_an_outer_loop_is_relayed_by_a_flag() {
    check(
        "%2 = Loop {
           %3 = Loop {
             %4 = If %0 {
               Exit %2 %1
             } {
               Exit %3
             }
             Continue %3
           } {
             Repeat %3
           }
           Continue %2
         } {
           Repeat %2
         }
         %5 = Result i32
         Return %5",
        expect![[r#"
            fn #0 "f" i32 {
              %0 = Param bool
              %1 = Param i32
              %2 = Loop {
                %3 = Loop {
                  %4 = If %0 {
                    Exit %3 %1 bool(1)
                  } {
                    Exit %3 i32(undef) bool(0)
                  }
                  Continue %3
                } {
                  Repeat %3
                }
                %5 = Result i32
                %6 = Result bool
                %7 = If %6 {
                  Exit %2 %5
                } {
                  Exit %7
                }
                Continue %2
              } {
                Repeat %2
              }
              %8 = Result i32
              Return %8
            }
        "#]],
    );
}

#[test]
fn a_step_that_can_end_the_invocation_moves_into_the_body() {
    check(
        "%2 = Loop %1 {
           %3 = Param i32
           Continue %2 %3
         } {
           %4 = Param i32
           %5 = If %0 {
             Kill
           } {
             Exit %5
           }
           Repeat %2 %4
         }
         Return %1",
        expect![[r#"
            fn #0 "f" i32 {
              %0 = Param bool
              %1 = Param i32
              %2 = Loop %1 {
                %3 = Param i32
                %4 = If %0 {
                  Kill
                } {
                  Exit %4
                }
                Continue %2 %3
              } {
                %5 = Param i32
                Repeat %2 %5
              }
              Return %1
            }
        "#]],
    );
}
