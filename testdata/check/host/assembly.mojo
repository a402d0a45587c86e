from sys import inlined_assembly

alias PAIR = "mov.b64 {$0, $1}, $2;"


fn split(x: UInt64) -> UInt32:
    var pair = inlined_assembly[PAIR, _RegisterPackType[UInt32, UInt32], constraints="=r,=r,l"](x)
    return inlined_assembly[PAIR, UInt32, constraints="=r,=r,l"](x)  #! error asm-constraint


fn root[exact: Bool, suffix: StaticString](x: Float32) -> Float32:
    comptime mode = ".rn" if exact else ".aprox"  #! error unknown-modifier
    _ = inlined_assembly["sqrt" + mode + ".f32 $0, $1;", Float32, constraints="=f,f", has_side_effect=False](x)
    _ = inlined_assembly[String("neg.", suffix, " $0, $1;"), Float32, constraints="=f,f"](x)
    inlined_assembly["syscall", NoneType, constraints="{rax},~{memory}"](60)
