//! Variables, aggregates, and loads and stores of real memory.

use expect_test::expect;

use crate::check;

#[test]
fn a_static_becomes_a_value() {
    let text = r#"
        @count = Variable ptr<Private, u32> u32(40)
        @out = Variable ptr<Output, u32>
        entry Fragment "main" #0 @out
        fn #0 "main" void {
          Call #1
          Call #1
          %r = Load u32 @count
          Store @out %r
          Return
        }
        fn #1 "bump" void {
          %a = Load u32 @count
          %b = IAdd u32 %a u32(1)
          Store @count %b
          Return
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" void {
          Store @0 u32(42)
          Return
        }
    "#]],
    );
}

#[test]
fn a_constant_array_becomes_a_table() {
    let text = r#"
        fn #0 "main" f32 exported {
          %i = Param u32
          %a = Variable ptr<Function, array<f32, 2>> array<f32, 2>(f32(1.0) f32(2.0))
          %p = AccessChain ptr<Function, f32> %a %i
          %r = Load f32 %p
          Return %r
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32 exported {
          %0 = Param u32
          %1 = AccessChain ptr<Private, f32> @0 %0
          %2 = Load f32 %1
          Return %2
        }
    "#]],
    );
}

#[test]
fn a_store_at_an_unknown_index_is_not_forwarded_past() {
    let text = r#"
        fn #0 "main" f32 exported {
          %i = Param u32
          %a = Variable ptr<Function, array<f32, 2>>
          %first = AccessChain ptr<Function, f32> %a i32(0)
          Store %first f32(1.0)
          %before = Load f32 %first
          %any = AccessChain ptr<Function, f32> %a %i
          Store %any f32(2.0)
          %after = Load f32 %first
          %r = FAdd f32 %before %after
          Return %r
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32 exported {
          %0 = Param u32
          %1 = Variable ptr<Function, array<f32, 2>>
          %2 = AccessChain ptr<Function, f32> %1 i32(0)
          Store %2 f32(1.0)
          %3 = AccessChain ptr<Function, f32> %1 %0
          Store %3 f32(2.0)
          %4 = Load f32 %2
          %5 = FAdd f32 %4 f32(1.0)
          Return %5
        }
    "#]],
    );
}

#[test]
fn a_copy_of_a_uniform_array_is_read_in_place() {
    let text = r#"
        $B = struct "B" !Block { array<f32, 8, 16> "weights" !Offset(0) }
        @b = Variable ptr<Uniform, $B> [READ_ONLY]
        fn #0 "main" f32 exported {
          %i = Param u32
          %source = AccessChain ptr<Uniform, array<f32, 8, 16>> @b i32(0)
          %laid_out = Load array<f32, 8, 16> %source
          %plain = CopyLogical array<f32, 8> %laid_out
          %copy = Variable ptr<Function, array<f32, 8>>
          Store %copy %plain
          %p = AccessChain ptr<Function, f32> %copy %i
          %r = Load f32 %p
          Return %r
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32 exported {
          %0 = Param u32
          %1 = AccessChain ptr<Uniform, f32> @0 i32(0) %0
          %2 = Load f32 %1
          Return %2
        }
    "#]],
    );
}

#[test]
fn shared_memory_is_read_again_after_a_barrier() {
    let text = r#"
        @shared = Variable ptr<Workgroup, u32>
        fn #0 "main" u32 exported {
          %x = Param u32
          Store @shared %x
          %a = Load u32 @shared
          ControlBarrier u32(2) u32(2) u32(264)
          %b = Load u32 @shared
          %c = Load u32 @shared
          %d = IAdd u32 %a %b
          %e = IAdd u32 %d %c
          Return %e
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" u32 exported {
          %0 = Param u32
          Store @0 %0
          ControlBarrier u32(2) u32(2) u32(264)
          %1 = Load u32 @0
          %2 = IAdd u32 %0 %1
          %3 = IAdd u32 %1 %2
          Return %3
        }
    "#]],
    );
}

#[test]
fn volatile_loads_all_stay() {
    let text = r#"
        @flag = Variable ptr<Workgroup, u32> [VOLATILE]
        fn #0 "main" u32 exported {
          %a = Load u32 @flag
          %b = Load u32 @flag
          %c = IAdd u32 %a %b
          Return %c
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" u32 exported {
          %0 = Load u32 @0
          %1 = Load u32 @0
          %2 = IAdd u32 %0 %1
          Return %2
        }
    "#]],
    );
}

#[test]
fn a_buffer_that_shares_a_binding_sees_writes() {
    let text = r#"
        $B = struct "B" !Block { runtime_array<u32, 4> "" !Offset(0) }
        @t0 = Variable ptr<StorageBuffer, $B> [READ_ONLY] !DescriptorSet(0) !Binding(0)
        @u0 = Variable ptr<StorageBuffer, $B> !DescriptorSet(0) !Binding(0)
        fn #0 "main" u32 exported {
          %p = AccessChain ptr<StorageBuffer, u32> @t0 i32(0) i32(-1)
          %q = AccessChain ptr<StorageBuffer, u32> @u0 i32(0) u32(0)
          %a = Load u32 %p
          Store %q %a
          %b = Load u32 %p
          Return %b
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" u32 exported {
          %0 = AccessChain ptr<StorageBuffer, u32> @0 i32(0) u32(4294967295)
          %1 = Load u32 %0
          %2 = AccessChain ptr<StorageBuffer, u32> @1 i32(0) i32(0)
          Store %2 %1
          %3 = Load u32 %0
          Return %3
        }
    "#]],
    );
}

#[test]
fn only_the_member_that_is_used_is_loaded() {
    let text = r#"
        $L = struct "L" { f32x4 "colour", f32x4 "position" }
        @lights = Variable ptr<Workgroup, array<$L, 4>>
        fn #0 "main" f32 exported {
          %i = Param u32
          %p = AccessChain ptr<Workgroup, $L> @lights %i
          %light = Load $L %p
          %position = CompositeExtract f32x4 %light 1
          %z = CompositeExtract f32 %position 2
          Return %z
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" f32 exported {
          %0 = Param u32
          %1 = AccessChain ptr<Workgroup, f32> @0 %0 i32(1) i32(2)
          %2 = Load f32 %1
          Return %2
        }
    "#]],
    );
}

#[test]
fn a_loop_that_waits_for_another_invocation_stays() {
    let text = r#"
        @ready = Variable ptr<StorageBuffer, u32> [VOLATILE]
        fn #0 "main" void exported {
          %loop = Loop {
            %flag = Load u32 @ready
            %set = INotEqual bool %flag u32(0)
            %if = If %set { Exit %loop } { Exit %if }
            Continue %loop
          } { Repeat %loop }
          Return
        }"#;
    check(
        text,
        expect![[r#"
        fn #0 "main" void exported {
          %0 = Loop {
            %1 = Load u32 @0
            %2 = INotEqual bool %1 u32(0)
            %3 = If %2 {
              Exit %0
            } {
              Exit %3
            }
            Continue %0
          } {
            Repeat %0
          }
          Return
        }
    "#]],
    );
}
