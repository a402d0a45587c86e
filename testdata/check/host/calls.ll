target triple = "nvptx64-nvidia-cuda"

@table = addrspace(1) global i32 0

define void @f(i32 %a, i64 %b, i1 %p) #0 {
  ; call void asm "nonsense;", ""()
  %1 = call { i32, i32 } asm "mov.b64 {$0, ${1}}, $2;", "=r,=r,l"(i64 %b)
  %2 = call i32 asm "{\0A\09@$1 add.u32 $0, $0, $2;\0A}", "=r,b,n,0"(i1 %p, i32 4, i32 %a)
  call void asm sideeffect "$$L${:uid}: st.global.u32 [table], $0;", "r,~{memory}"(i32 %a)
  call void asm sideeffect "cp.async.wait_group $0;", "n"(i32 %a) ;! error asm-operand-type
  call void asm sideeffect "griddepcontrol.wait;", ""() ;! error needs-target: sm_80
  %3 = call i32 asm "not.b32 $0, ${1:x};", "=r,r"(i32 %a) ;! error asm-percent
  %4 = call i32 asm "not.b32 $0, $2;", "=r,r"(i32 %a) ;! error asm-operand-number
  %5 = call i32 asm "not.b32 $0, $1;", "=r,r"(i64 %b) ;! warning asm-operand-type
  %6 = call i32 asm "not.b32 $0, $0;", "+r"(i32 %a) ;! error asm-constraint: returns 1
  %7 = call i32 asm "not.b32 $0, $1;", "=r,z"(i32 %a) ;! error asm-constraint: no constraint
  %8 = call i32 asm "not.b32 $1, $0;", "r,=r"(i32 %a) ;! error asm-constraint: too late
  %9 = call i32 asm "not.b32 $0, $1;", "=r,r,"(i32 %a) ;! error asm-constraint: comma
  %10 = call i32 asm "mov.u32 $0, %clock;", "=r"() ;! warning asm-not-volatile
  ret void
}

attributes #0 = { "target-cpu"="sm_80" }
