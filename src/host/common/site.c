#include "host/common/site.h"

#include <strings.h>

#include "base/ascii.h"

// As compute_capability, sm_90, SM100 and Arch do. cute.arch.x and core::arch::x are modules.
static bool names_architecture(const Lexeme *lexeme)
{
    const char *start = lexeme->text.bytes, *end = start + lexeme->text.length;
    if (lexeme->kind != LEXEME_NAME && !(lexeme->kind == LEXEME_STRING && lexeme->text.length < 16))
        return false;
    for (const char *at = start; at < end; at++) {
        if (at > start && ascii_is_letter(at[-1]))
            continue;
        bool is_module = lexeme_is(lexeme + 1, ".") || lexeme_is(lexeme + 1, "::") ||
                         lexeme_is(lexeme, "target_arch");
        if ((!strncasecmp(at, "sm", 2) && ascii_is_digit(at[2 + (at[2] == '_')])) ||
            !strncasecmp(at, "capability", 10) || !strncasecmp(at, "hopper", 6) ||
            !strncasecmp(at, "blackwell", 9) || (!strncasecmp(at, "arch", 4) && !is_module))
            return true;
    }
    return false;
}

Site site_create(HostFile *file, const Lexeme *function, const Lexeme *keyword)
{
    if (function != file->tested_from || keyword < file->tested_to) {
        file->tested_from = file->tested_to = function;
        file->is_tested = false;
    }
    for (; file->tested_to < keyword; file->tested_to++)
        file->is_tested |= names_architecture(file->tested_to);
    return (Site){lexeme_span(file->source, keyword), .template = traced_create(file->arena),
                  .constraints = traced_create(file->arena), .tests_architecture = file->is_tested};
}

static Traced copy_of(Arena *arena, const Traced *traced)
{
    Traced copy = traced_create(arena);
    traced_append(&copy, traced);
    return copy;
}

void site_add(HostFile *file, Site site)
{
    if (site.template.text.arena != file->arena)
        site.template = copy_of(file->arena, &site.template);
    if (site.constraints.text.arena != file->arena)
        site.constraints = copy_of(file->arena, &site.constraints);
    VECTOR_PUSH(file->arena, &file->sites, site);
}

unsigned type_bits(Slice name)
{
    static const struct {
        unsigned bits;
        const char *names;
    } TYPES[] = {
        {1, "i1 int1 Bool Boolean"},
        {8, "i8 int8 uint8 Int8 UInt8 Uint8 float8*"},
        {16, "i16 int16 uint16 Int16 UInt16 Uint16"},
        {16, "f16 bf16 half bfloat float16 bfloat16 Float16 BFloat16"},
        {32, "i32 f32 float int32 uint32 float32 Int32 UInt32 Uint32 Float32 Cint Cuint Cfloat"},
        {64, "i64 f64 double int64 uint64 float64 Int64 UInt64 Uint64 Float64 Cdouble"},
        {128, "i128 Int128 UInt128"},
    };
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (words_match(TYPES[i].names, name))
            return TYPES[i].bits;
    return 0;
}

PassedValues passed_by_types(HostFile *file, const LexemeRuns *types)
{
    PassedValues passed = passed_count(types->count);
    VECTOR_EACH (const Lexemes, type, types) {
        if (lexemes_are_empty(*type))
            return (PassedValues){0};
        VECTOR_PUSH(file->arena, &passed.values,
                    (Passed){lexemes_span(file->source, *type), type_bits(type->at->text)});
    }
    return passed;
}

AsmOperand operand_of_bits(unsigned bits, bool is_read, bool is_written, Location location)
{
    Scalar type = bits == 1    ? SCALAR_PRED
                  : bits >= 16 ? scalar_of(KIND_UNTYPED, bits)
                               : SCALAR_NONE;
    return (AsmOperand){type ? ASM_REGISTER : ASM_ANYTHING, type, is_read, is_written,
                        .location = location};
}
