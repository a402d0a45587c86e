// call i32 asm sideeffect "template", "constraints"(i32 %x)
#include "base/ascii.h"
#include "host/llvm/llvm.h"

static Traced string_at(const HostFile *file, const Lexeme *literal)
{
    return traced_of_literal(file->arena, file->source, file->language, literal);
}

static PassedValues read_arguments(HostFile *file, const Lexeme *open, bool may_fold)
{
    LexemeRuns items = lexemes_split(file->arena, lexeme_inside(open));
    PassedValues passed = passed_by_types(file, &items);
    for (uint32_t i = 0; i < passed.values.count; i++) {
        Passed *value = &passed.values.items[i];
        const Lexeme *last = items.items[i].end - 1;
        if (lexemes_find(items.items[i], "*"))
            value->bits = 0;
        value->is_variable = !may_fold && *last->text.bytes == '%';
        value->is_known = value->bits && *items.items[i].at->text.bytes == 'i' &&
                          lexeme_integer(last, &value->value);
    }
    return passed;
}

// The type stands between `call` and `asm`, after any attributes.
static PassedValues read_result(HostFile *file, Lexemes head)
{
    LexemeRuns types = {0};
    if (lexemes_find(head, "void"))
        return passed_count(0);
    const Lexeme *structure = lexemes_find(head, "{");
    if (structure && structure->reach)
        types = lexemes_split(file->arena, lexeme_inside(structure));
    else if (type_bits(head.end[-1].text) || lexeme_is(head.end - 1, "ptr"))
        VECTOR_PUSH(file->arena, &types, (Lexemes){head.end - 1, head.end});
    else
        return (PassedValues){0};
    PassedValues passed = passed_by_types(file, &types);
    for (uint32_t i = 0; i < passed.values.count; i++)
        if (lexemes_find(types.items[i], "*"))
            passed.values.items[i].bits = 0;
    return passed;
}

static void read_call(HostFile *file, const Lexeme *call, const Lexeme *keyword, Machine machine,
                      bool may_fold)
{
    Site site = site_create(file, keyword, keyword);
    site.machine = machine;
    site.is_pure = !lexeme_is(keyword + 1, "sideeffect");
    site.purity = span_at(site.span.end);
    site.impure_spelling = " sideeffect";
    const Lexeme *at = keyword + 1;
    while (words_match("sideeffect alignstack inteldialect unwind", at->text))
        at++;
    if (at->kind != LEXEME_STRING)
        return;
    site.template = string_at(file, at);
    if (call && lexeme_is(at + 1, ",") && at[2].kind == LEXEME_STRING && at[3].reach) {
        site.constraints = string_at(file, at + 2);
        site.inputs = read_arguments(file, at + 3, may_fold);
        site.outputs = read_result(file, (Lexemes){call + 1, keyword});
    } else {
        site.skipped = lexeme_is(keyword - 1, "module") ? "it stands outside any function"
                                                        : "it is no complete call";
        site.template = traced_create(file->arena);
    }
    site_add(file, site);
}

void llvm_read(HostFile *file)
{
    Machine machine = MACHINE_UNKNOWN;
    // A library that is still to be inlined may get constants for its parameters.
    bool may_fold = strstr(file->source->bytes, "alwaysinline");
    const Lexeme *call = NULL;
    for (const Lexeme *at = file->lexemes.at; at < file->lexemes.end; at++) {
        if (lexeme_is(at, "triple") && lexeme_is(at - 1, "target"))
            machine = slice_starts_with(at[2].text, "\"nvptx") ? MACHINE_NVIDIA : MACHINE_OTHER;
        else if (lexeme_is(at, "\"target-cpu\"") && at[2].kind == LEXEME_STRING)
            strings_add_once(file->arena, &file->targets, string_at(file, at + 2).text.bytes);
        else if (lexeme_is(at, "call") || lexeme_is(at, "invoke"))
            call = at;
        else if (lexeme_is(at, "asm")) {
            read_call(file, lexeme_is(at - 1, "module") ? NULL : call, at, machine, may_fold);
            call = NULL;
        }
    }
}
