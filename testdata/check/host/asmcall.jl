using LLVM.Interop: @asmcall

#= @asmcall("nonsense.b32;") #= nested =# =#
const SUFFIX = "u32"

stop() = @asmcall("exit;")
reverse_bits(x) = @asmcall("brev.u32 \$0, \$1;", "=r,r", false, UInt32, Tuple{UInt32}, x)  #! error invalid-modifier
half(x) = @asmcall(raw"tanh.approx.f16 $0, $1;", "=h,h", Float16, Tuple{Float16}, x)
sum(x, y) = @asmcall("add.u32 \$0, \$1, \$2;", "=r,r,l", UInt32, Tuple{UInt32,UInt64}, x, y)  #! error operand-width
short(x) = @asmcall("not.b32 \$0, \$1;", "=r,r", UInt32, Tuple{}, x)  #! error asm-constraint
clock() = @asmcall("mov.u32 \$0, %clock;", "=r", false, UInt32, Tuple{})  #! warning asm-not-volatile

text = "popc.$SUFFIX " * "\$0, \$1;"  #! error invalid-modifier
@eval count(x) = @asmcall($text, "=r,r", UInt32, Tuple{UInt32}, x)

for SUFFIX in suffixes
    other = "popc.$SUFFIX \$0, \$1;"
    @eval count(x) = @asmcall($other, "=r,r", UInt32, Tuple{UInt32}, x)
end
