# Writes pairs of modules for link_test.sh, a line for each with a ~ between the two. Most are a
# sound program with one or two things changed.
#
#   awk -v count=400 -f link_pairs.awk

function below(n) {
    state = state * 16807 % 2147483647
    return int(state / 7) % n
}

function pick(choices,    parts) {
    return parts[1 + below(split(choices, parts, "|"))]
}

function mostly(usual, choices) {
    return below(5) ? usual : pick(choices)
}

function formal(shape, name,    text) {
    text = ".param " shape
    sub(/X/, name, text)
    return text
}

function signature(name, result, first, second) {
    return ".func " (result ? "(" formal(result, "r") ") " : "") name "(" \
        (first ? formal(first, "a") : "") (first && second ? ", " formal(second, "b") : "") ")"
}

# With no name, the call is indirect.
function call(name, result, first, second,    prototype) {
    if (!name) {
        prototype = signature("_", result, first, second)
        sub(/\.func/, "p: .callprototype", prototype)
    }
    return "{ " (name ? "" : prototype "; ") (result ? formal(result, "y") "; " : "") (first ? formal(first, "x0") "; " : "") \
        (first && second ? formal(second, "x1") "; " : "") "call " (result ? "(y), " : "") (name ? name : "%d") \
        ", (" (first ? "x0" : "") (first && second ? ", x1" : "") ")" (name ? "" : ", p") "; } "
}

function touch(space, name) {
    return "ld." space ".u8 %r, [" name "]; st.global.u32 [%d], %r; "
}

function body(statements) {
    return "{ .reg .b32 %r; .reg .b64 %d; mov.u64 %d, %clock64; " statements "ret; } "
}

# A use stands in the kernel, or in a function that nothing calls.
function use(statements) {
    if (below(4))
        live = live statements
    else
        dead = dead statements
}

function add_function(name,    result, first, second, linkage, kind, inner) {
    result = pick("|" SHAPES)
    first = pick("|" SHAPES)
    second = pick("||" SHAPES)
    linkage = mostly(".extern", ".weak|.visible")
    user = user linkage " " signature(name, result, first, second) \
        (linkage == ".extern" ? "; " : " " body(""))
    kind = below(6)
    if (kind == 0)
        use("mov.u64 %d, " name "; st.global.u64 [%d], %d; ")
    else if (kind == 1)
        user = user ".global .u64 table_" name " = " name "; "
    else if (kind > 2)
        use(call(name, result, first, second))
    if (kind < 3 && below(3))
        use(call("", result, mostly(first, SHAPES), second))
    if (!below(kind < 3 ? 2 : 6)) {
        provider = provider ".extern .func inner_" name "(); "
        inner = "call inner_" name "; "
        if (below(3)) {
            provider = provider pick("|.visible") " .func middle_" name "() " body(inner)
            inner = "call middle_" name "; "
        }
        if (!below(3))
            user = user ".visible .func inner_" name "() " body("")
    }
    kind = below(16)
    if (kind == 0)
        provider = provider pick(".visible .global .u32 " name "; |.visible .entry " name "() { ret; } ")
    else if (kind > 1)
        provider = provider mostly(".visible", "|.weak|.weak") " " \
            signature(name, below(8) ? result : pick("|" SHAPES), below(4) ? first : pick("|" SHAPES), second) \
            " " body(inner)
}

function variable(linkage, space, shape, name, attribute) {
    if (linkage == ".common" && space != "global")
        linkage = ".weak"
    if (linkage != ".extern")
        sub(/\[\]/, "[4]", shape)
    sub(/X/, name, shape)
    return linkage " ." space " " (space == "global" ? attribute : "") shape \
        (linkage ~ /visible|weak/ && space != "shared" && shape !~ /\[/ && shape !~ /f32/ && below(2) ? " = 1" : "") "; "
}

function add_variable(name,    space, shape, shapes, managed) {
    shapes = ".u32 X|.f32 X|.u64 X|.align 8 .b8 X[8]|.b8 X[4]|.u32 X[]|.u32 X[4]"
    space = pick("global|global|const|shared")
    shape = pick(shapes)
    managed = ".attribute(.managed) "
    user = user variable(below(3) ? ".extern" : pick(".weak|.common|.visible|"), space, shape, name, below(12) ? "" : managed)
    if (below(4))
        use(touch(space, name))
    if (below(10))
        provider = provider variable(below(2) ? ".visible" : pick(".weak|.weak|.common|.extern|"), below(8) ? space : pick("global|const|shared"), mostly(shape, shapes), name, below(12) ? "" : managed)
}

function add_memory(    space, size, linkage) {
    space = pick("const|shared")
    size = space == "const" ? 32768 : 24576
    linkage = pick("||.weak")
    user = user linkage " ." space " .b8 big[" size "]; .extern .func helper(); "
    use(touch(space, "big") "call helper; ")
    provider = provider linkage " ." space " .b8 big[" size + (linkage ? 0 : pick("0|1|4096")) "]; " \
        ".visible .func helper() " body(touch(space, "big"))
}

BEGIN {
    SHAPES = ".b32 X|.u32 X|.f32 X|.b64 X|.f64 X|.align 4 .b8 X[8]|.align 8 .b8 X[8]|.align 4 .b32 X[2]"
    state = 1
    for (pair = 0; pair < count; pair++) {
        user = provider = live = dead = ""
        for (part = below(3) ? 1 : 0; part < 2; part++) {
            kind = below(12)
            if (kind < 6)
                add_function("f" part)
            else if (kind < 11 || part == 0)
                add_variable("v" part)
            else
                add_memory()
        }
        user = user pick(".visible|") " .func unused() " body(dead) mostly(".visible", "|.weak") " .entry k() " body(live)
        if (!below(10))
            provider = provider pick("|.weak|.visible") " .entry k(" pick("|.param .u32 p") ") { ret; }"
        if (below(2))
            print user "~" provider
        else
            print provider "~" user
    }
}
