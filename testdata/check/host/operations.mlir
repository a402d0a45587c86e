llvm.func @f(%x: f32, %p: !llvm.ptr, %n: i64, %t: tensor<64x8xf16, #blocked>) {
  %four = llvm.mlir.constant(4 : i32) : i32
  %0 = llvm.inline_asm "cvt.f16.f32 $0, $1;", "=h,f" %x : (f32) -> i16 //! error modifier-conflict
  %1 = llvm.inline_asm has_side_effects asm_dialect = att
      "ld.v2.f32 {$0, $1}, [$2];",
      "=f,=f,l" %p : (!llvm.ptr) -> !llvm.struct<(f32, f32)>
  llvm.inline_asm "st.f32 [$0], $1;", "l,f" %p, %x : (!llvm.ptr, f32) -> () //! warning asm-not-volatile
  llvm.inline_asm has_side_effects "st.f32 [$0], $1;", "l,f" %p : (!llvm.ptr) -> () //! error asm-constraint
  %2 = "llvm.inline_asm"(%x) <{asm_string = "neg.f23 $0, $1;", constraints = "=f,f"}> : (f32) -> f32 //! error unknown-modifier
  nvvm.inline_ptx "cp.async.wait_group {$r0};" ro(%four : i32)
  %3 = nvvm.inline_ptx "ex2.approx.f32 {$w0}, {$r0};" ro(%n : i64) -> f32 //! error operand-width
  %4 = tt.elementwise_inline_asm "neg.f16x2 $0, $1;" {constraints = "=r,r", packed_element = 2 : i32, pure = true} %t : tensor<64x8xf16, #blocked> -> tensor<64x8xf16, #blocked>
  %5 = tt.elementwise_inline_asm "neg.f16x2 $0, $1;" {constraints = "=r,r", packed_element = 4 : i32, pure = true} %t : tensor<64x8xf16> -> tensor<64x8xf16> //! error asm-constraint
  %6 = llvm.inline_asm "bswap $0", "=r,r" %n : (i64) -> i64
  llvm.return
}
