use core::arch::asm;

/* A /* nested */ comment: asm!("nonsense.b32 {};", in(reg32) 1) */
pub unsafe fn operands<'a>(a: u64, b: &'a u32, quote: char) {
    let _ = '"';
    asm!("mul.hi.u64 {high}, {a}, {a};", high = out(reg64) h, a = in(reg64) a);
    asm!("add.u32 {}, {}, 1;", out(reg32) x, in(reg64) a); //! error operand-width
    asm!("add.u32 {0}, {0}, {1};", inout(reg32) x, const 4);
    asm!("add.u32 {0}, {0}, {one};", inout(reg32) x); //! error asm-operand-number
    asm!("not.b32 {0}, {0};", inout(reg32) x, in(reg32) y); //! error asm-unused-operand
    asm!("not.b32 {}, {}", out(reg32) x, in(reg32) y); //! error syntax: missing ';'
    asm!("add.u32 {0}, {0}, 1;", out(reg32) x); //! warning asm-output-read
    asm!("mov.u32 {}, %clock;", out(reg32) x, options(pure, nomem)); //! warning asm-not-volatile
}

pub unsafe fn texts() {
    asm!(
        "{{ .reg .pred p; // each string is a line",
        r#"setp.eq.u32 p, {1}, 0;"#,
        concat!("selp.", stringify!(u32), " {0}, 1, ", 0, ", q; }}"), //! error undeclared-name
        out(reg32) x,
        in(reg32) y,
    );
    asm!("{ .reg .b32 t; mov.b32 t, 1; }}"); //! error asm-percent
    asm!("mov {0}, rsp", out(reg) x);
    asm!("nop");
}

macro_rules! suffix {
    (u32) => { "b32" };
    ($other:ident) => { stringify!($other) };
}

macro_rules! unary {
    ($($op:ident: $type:ident),* $(,)?) => {$(
        asm!(concat!(stringify!($op), ".", suffix!($type), " {0}, {0};"), inout(reg32) x); //! error invalid-modifier: .s32
    )*};
}

pub unsafe fn expansions() {
    unary!(popc: u32, brev: s32,);
}
