// llvm.inline_asm, nvvm.inline_ptx and tt.elementwise_inline_asm, in their own syntax and in the
// generic one, where the name is quoted and everything is an attribute.
#include "base/ascii.h"
#include "base/map.h"
#include "host/llvm/llvm.h"

void triton_count_registers(PassedValues *passed, unsigned bits, int64_t pack)
{
    enum { LARGEST_PACK = 1024 };
    passed->is_counted &= pack > 0 && pack <= LARGEST_PACK;
    if (!passed->is_counted)
        return;
    uint32_t shared = bits ? MIN(MAX(32 / bits, 1), (uint32_t)pack) : 0;
    passed->least += shared ? (uint32_t)pack / shared : 1;
    passed->most += shared ? (uint32_t)pack / shared : (uint32_t)pack;
    if (pack > 1)
        passed->reason = "Triton passes `pack` elements of each tensor, and those of under 32 bits "
                         "share a register";
}

// An operation may go on over several lines.
static Lexemes extent_of(const Lexeme *name)
{
    const Lexeme *at = name + 1;
    for (; at->kind; at = lexeme_skip(at)) {
        bool is_continued = words_match(", : -> =", at[-1].text) ||
                            words_match(", : -> { ( < ro rw", at->text) ||
                            (at->kind == LEXEME_STRING && !lexeme_is(at + 1, "(")) ||
                            (*at->text.bytes == '%' && at[-1].kind == LEXEME_STRING);
        if ((at->starts_line && !is_continued) || lexeme_is(at, "}") ||
            (at > name + 1 &&
             words_match("llvm.inline_asm nvvm.inline_ptx tt.elementwise_inline_asm", at->text)))
            break;
    }
    return (Lexemes){name + 1, at};
}

// At any depth. For `name = value` it returns the value, and for a unit attribute the name.
static const Lexeme *find_attribute(Lexemes operation, const char *name)
{
    for (const Lexeme *at = operation.at; at < operation.end; at++)
        if (lexeme_is(at, name))
            return lexeme_is(at + 1, "=") ? at + 2 : at;
    return NULL;
}

// The attribute, or else the string with that index in the operation's own syntax.
static Traced find_string(HostFile *file, Lexemes operation, const char *name, int index)
{
    const Lexeme *literal = find_attribute(operation, name);
    LEXEMES_EACH(at, operation)
    if (!literal && at->kind == LEXEME_STRING && !index--)
        literal = at;
    if (literal && literal->kind == LEXEME_STRING)
        return traced_of_literal(file->arena, file->source, LANGUAGE_MLIR, literal);
    Traced unknown = traced_create(file->arena);
    traced_append_hole(&unknown, HOLE_TEXT,
                       host_locate(file, (Lexemes){operation.at - 1, operation.at}));
    return unknown;
}

// Types with commas between them, in parentheses or not.
static LexemeRuns split_types(HostFile *file, Lexemes types)
{
    const Lexeme *location = lexemes_find(types, "loc");
    if (location)
        types.end = location;
    return lexemes_split(file->arena, types.at < types.end && lexeme_is(types.at, "(")
                                          ? lexeme_inside(types.at)
                                          : types);
}

// The lists before and after the arrow. Returns false if there is no such signature.
static bool read_signature(HostFile *file, Lexemes operation, LexemeRuns *inputs,
                           LexemeRuns *results)
{
    const Lexeme *colon = lexemes_find(operation, ":"), *arrow = lexemes_find(operation, "->");
    if (!arrow)
        return false;
    *inputs = split_types(file, (Lexemes){colon && colon < arrow ? colon + 1 : arrow, arrow});
    *results = split_types(file, (Lexemes){arrow + 1, operation.end});
    return true;
}

static void read_llvm(HostFile *file, Lexemes operation, Site *site)
{
    site->constraints = find_string(file, operation, "constraints", 1);
    site->is_pure = !find_attribute(operation, "has_side_effects");
    site->purity = span_at(site->span.end);
    site->impure_spelling = operation.at[-1].kind == LEXEME_NAME ? " has_side_effects" : NULL;
    LexemeRuns inputs, results;
    if (!read_signature(file, operation, &inputs, &results))
        return;
    site->inputs = passed_by_types(file, &inputs);
    const Lexeme *result = results.count == 1 ? results.items->at : NULL;
    if (result && lexeme_is(result, "!llvm.struct") && lexeme_is(result + 2, "("))
        results = lexemes_split(file->arena, lexeme_inside(result + 2));
    else if (result && lexeme_is(result, "!llvm.void"))
        results.count = 0;
    else if (result && *result->text.bytes == '!' && !lexeme_is(result, "!llvm.ptr"))
        return; // an alias, which may stand for a struct
    site->outputs = passed_by_types(file, &results);
}

// The f16 of tensor<4x8xf16, #layout>.
static unsigned element_bits(Lexemes type)
{
    if (lexemes_are_empty(type) || !lexeme_is(type.at, "tensor"))
        return lexemes_are_empty(type) ? 0 : type_bits(type.at->text);
    Slice shape = type.at[2].text;
    while (memchr(shape.bytes, 'x', shape.length))
        slice_split(&shape, 'x');
    return type_bits(shape);
}

static void read_triton(HostFile *file, Lexemes operation, Site *site)
{
    site->constraints = find_string(file, operation, "constraints", -1);
    site->may_leave_operands_unused = true;
    const Lexeme *pure = find_attribute(operation, "pure"),
                 *packed = find_attribute(operation, "packed_element");
    if ((site->is_pure = pure && lexeme_is(pure, "true"))) {
        site->purity = lexeme_span(file->source, pure);
        site->impure_spelling = "false";
    }
    LexemeRuns inputs, results;
    int64_t pack;
    if (!packed || !lexeme_integer(packed, &pack) ||
        !read_signature(file, operation, &inputs, &results))
        return;
    site->inputs = site->outputs = passed_count(0);
    VECTOR_EACH (const Lexemes, type, &inputs)
        triton_count_registers(&site->inputs, element_bits(*type), pack);
    VECTOR_EACH (const Lexemes, type, &results)
        triton_count_registers(&site->outputs, element_bits(*type), pack);
}

// `values` is empty for results. A constant among them becomes an immediate.
static void add_nvvm_operands(HostFile *file, const Map *constants, Site *site, const char *role,
                              const LexemeRuns *values, const LexemeRuns *types)
{
    for (uint32_t i = 0; i < types->count; i++) {
        Lexemes type = types->items[i];
        bool is_constant =
            i < values->count && map_find(constants, key_with_text(0, values->items[i].at->text));
        Location location = lexemes_are_empty(type) ? (Location){file->source, site->span}
                                                    : host_locate(file, type);
        NamedOperand named = {operand_of_bits(is_constant ? 0 : type_bits(type.at->text),
                                              *role == 'r', strchr(role, 'w'), location),
                              string_format(file->arena, "{$%s%u}", role, i)};
        VECTOR_PUSH(file->arena, &site->operands, named);
    }
}

// ro(%a, %b : i32, f32)
static void add_nvvm_group(HostFile *file, const Map *constants, Site *site, const Lexeme *keyword,
                           const char *role)
{
    Lexemes group = keyword ? lexeme_inside(keyword + 1) : (Lexemes){0};
    const Lexeme *colon = lexemes_find(group, ":");
    if (!colon)
        return;
    LexemeRuns values = lexemes_split(file->arena, (Lexemes){group.at, colon});
    LexemeRuns types = lexemes_split(file->arena, (Lexemes){colon + 1, group.end});
    add_nvvm_operands(file, constants, site, role, &values, &types);
}

static void read_nvvm(HostFile *file, const Map *constants, Lexemes operation, Site *site)
{
    site->machine = MACHINE_NVIDIA;
    site->syntax = SYNTAX_NVVM;
    site->clobbers_memory = true;
    // The generic form and the older syntax have one list for all the operands.
    site->has_unknown_operands =
        operation.at[-1].kind == LEXEME_STRING || lexeme_is(operation.at + 1, "(");
    if (site->has_unknown_operands)
        return;
    const Lexeme *arrow = lexemes_find(operation, "->");
    LexemeRuns results =
        split_types(file, (Lexemes){arrow ? arrow + 1 : operation.end, operation.end});
    add_nvvm_group(file, constants, site, lexemes_find(operation, "rw"), "rw");
    add_nvvm_operands(file, constants, site, "w", &(LexemeRuns){0}, &results);
    add_nvvm_group(file, constants, site, lexemes_find(operation, "ro"), "r");
}

// #nvvm.target<chip = "sm_90a">, or Triton's "cuda:90", for which it compiles with every feature.
static void note_target(HostFile *file, const Lexeme *literal)
{
    enum { FIRST_WITH_SUFFIX = 90 };
    if (slice_starts_with(literal->text, "\"cuda:")) {
        unsigned long number = strtoul(literal->text.bytes + strlen("\"cuda:"), NULL, 10);
        strings_add_once(
            file->arena, &file->targets,
            string_format(file->arena, "sm_%lu%s", number, number >= FIRST_WITH_SUFFIX ? "a" : ""));
    } else if (lexeme_is(literal - 2, "chip")) {
        strings_add_once(
            file->arena, &file->targets,
            traced_of_literal(file->arena, file->source, LANGUAGE_MLIR, literal).text.bytes);
    }
}

void mlir_read(HostFile *file)
{
    enum { MOST_TARGETS_NAMED = 2 }; // one more than is of any use
    Map constants = {0};
    for (const Lexeme *at = file->lexemes.at; at < file->lexemes.end; at++) {
        Slice name =
            at->kind == LEXEME_STRING ? (Slice){at->text.bytes + 1, at->text.length - 2} : at->text;
        if (at->kind == LEXEME_STRING && file->targets.count < MOST_TARGETS_NAMED)
            note_target(file, at);
        if (slice_ends_with(name, ".constant"))
            map_add(file->arena, &constants, key_with_text(0, at[-2].text));
        bool is_nvvm = slice_is(name, "nvvm.inline_ptx"),
             is_llvm = slice_is(name, "llvm.inline_asm");
        if ((!is_nvvm && !is_llvm && !slice_is(name, "tt.elementwise_inline_asm")) ||
            (at->kind == LEXEME_STRING && !lexeme_is(at + 1, "(")))
            continue;
        Lexemes operation = extent_of(at);
        Site site = site_create(file, at, at);
        site.template = find_string(file, operation, is_nvvm ? "ptxCode" : "asm_string", 0);
        if (is_nvvm)
            read_nvvm(file, &constants, operation, &site);
        else
            (is_llvm ? read_llvm : read_triton)(file, operation, &site);
        site_add(file, site);
        at = operation.end - 1;
    }
}
