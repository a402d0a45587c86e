#include "host/common/check.h"

#include "asm/check.h"
#include "asm/code.h"
#include "asm/origin.h"
#include "asm/scopes.h"
#include "host/common/constraints.h"
#include "host/common/statement.h"
#include "host/cuda/literal.h"

// By what the statement itself shows. A missing semicolon must not hide that it is PTX.
static Machine machine_of(const HostFile *file, const Site *site)
{
    const char *text = string_format(file->arena, "%s;", site->template.text.bytes);
    AssemblyLanguage language = assembly_language(slice_of(text));
    if (site->machine || language == ASSEMBLY_PTX)
        return site->machine ? site->machine : MACHINE_NVIDIA;
    return language == ASSEMBLY_AMDGCN || llvm_constraints_are_foreign(&site->constraints)
               ? MACHINE_OTHER
               : MACHINE_UNKNOWN;
}

// Such as "exit;", or a text that is not known at all.
static bool may_be_ptx(const HostFile *file, const Site *site)
{
    const char *code = code_without_comments(file->arena, traced_slice(&site->template));
    return code[strspn(code, CODE_BLANKS)] == HOLE_TEXT ||
           (code_starts_like_ptx(code) &&
            (strpbrk(code, ";" HOLES) || !code[strspn(code, CODE_BLANKS)]));
}

static bool mentions_nvidia(const Source *source)
{
    static const char *const WORDS[] = {"cuda",    "CUDA",   "nvptx", "nvvm", "nvidia",
                                        "cutlass", "triton", "PTX",   "ptx"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (strstr(source->bytes, WORDS[i]) || strstr(source->path, WORDS[i]))
            return true;
    return false;
}

void sites_select(HostFile *file)
{
    bool is_for_nvidia = mentions_nvidia(file->source);
    VECTOR_EACH (Site, site, &file->sites) {
        site->machine = machine_of(file, site);
        is_for_nvidia |= site->machine == MACHINE_NVIDIA;
    }
    uint32_t kept = 0;
    VECTOR_EACH (Site, site, &file->sites) {
        if (site->machine == MACHINE_OTHER ||
            (!site->machine && !(is_for_nvidia && may_be_ptx(file, site))))
            continue;
        site->has_unknown_operands |= !traced_is_known(&site->constraints);
        if (!site->skipped && site->has_unknown_operands &&
            !strchr(site->template.text.bytes, HOLE_TEXT))
            site->skipped = "its operands are known only when the program runs";
        file->sites.items[kept++] = *site;
    }
    file->sites.count = kept;
}

static OuterNames find_outer_names(const HostFile *file)
{
    OuterNames names = {0};
    for (const Lexeme *at = file->lexemes.at; at < file->lexemes.end; at++) {
        if (at->kind == LEXEME_NAME && *at->text.bytes == '@')
            map_add(file->arena, &names.symbols, key_with_text(0, slice_after(at->text, 1)));
        else if (file->language == LANGUAGE_RUST && words_match("fn static mut", at->text))
            map_add(file->arena, &names.symbols, key_with_text(0, at[1].text));
    }
    VECTOR_EACH (const Site, site, &file->sites) {
        const char *text =
            site->template.text.bytes + strspn(site->template.text.bytes, CODE_BLANKS);
        names.has_unknown_names |= *text == '.' && !traced_is_known(&site->template);
    }
    return names;
}

typedef struct {
    uint32_t all, misspellings;
} ErrorCount;

// In a check of its own, which nobody is told of.
static ErrorCount count_errors(const HostFile *file, const OuterNames *names, const Site *site,
                               const AsmRequest *request)
{
    Arena *arena = arena_create_child(file->arena);
    Diagnostics found = {.arena = arena, .source = file->source};
    AsmOutcome outcome = {0};
    AsmResults results = results_create(request, &found, &outcome);
    AsmChecker checker = {&results};
    AsmUnit unit = asm_unit_create(arena, arena, all_targets(request->targets.count));
    asm_check_block(&checker, site_statement(file, names, site, &unit)->block);
    results_add_all(&results, &unit.found, unit.targets);
    asm_check_finish(&checker);
    ErrorCount errors = {0};
    VECTOR_EACH (Diagnostic *const, each, &found.found) {
        if ((*each)->severity != SEVERITY_ERROR)
            continue;
        errors.all++;
        errors.misspellings +=
            (*each)->rule == RULE_UNKNOWN_INSTRUCTION || (*each)->rule == RULE_UNKNOWN_MODIFIER;
    }
    arena_destroy(arena);
    return errors;
}

// A hole in the place of one operand may hold several. It is taken for one unless that goes wrong.
static void settle_holes(const HostFile *file, const OuterNames *names, Site *site,
                         const AsmRequest *request)
{
    if (!strchr(site->template.text.bytes, HOLE_TEXT))
        return;
    site->takes_holes_as_operands = true;
    ErrorCount errors = count_errors(file, names, site, request);
    site->takes_holes_as_operands = errors.all == errors.misspellings;
}

// Conditions that are spelt differently may still go together, so not every combination of them
// can occur. A wrong variant counts only if one of its choices leads to no right variant at all.
// Nor need every result of a helper suit every use, as long as it is a word of PTX.
static const bool *find_excused(const HostFile *file, const OuterNames *names, const Site *variants,
                                uint32_t count, const AsmRequest *request)
{
    bool *is_excused = ARENA_NEW_ARRAY(file->arena, bool, count);
    ErrorCount *errors = ARENA_NEW_ARRAY(file->arena, ErrorCount, count);
    // A variant is right if it has only the errors that they all have.
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        if (count > 1 && variants[i].choices.count)
            errors[i] = count_errors(file, names, &variants[i], request);
        if (variants[i].choices.count)
            fewest = MIN(fewest, errors[i].all);
    }
    Map sound_choices = {0};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; errors[i].all == fewest && j < variants[i].choices.count; j++)
            map_add(file->arena, &sound_choices, variants[i].choices.items[j]);
    for (uint32_t i = 0; i < count; i++) {
        bool has_wrong_choice = false;
        VECTOR_EACH (const uint64_t, choice, &variants[i].choices)
            has_wrong_choice |= !map_find(&sound_choices, *choice);
        is_excused[i] = errors[i].all > fewest &&
                        (!has_wrong_choice || (variants[i].asks_helper && !errors[i].misspellings));
    }
    return is_excused;
}

// A statement counts as checked only if all its variants are.
static void add_variants(const HostFile *file, const OuterNames *names, const Site *variants,
                         uint32_t count, const AsmRequest *request, AsmUnit *unit)
{
    const bool *is_excused = find_excused(file, names, variants, count, request);
    uint32_t first = unit->blocks.count;
    const char *skipped = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const AsmStatement *statement =
            is_excused[i] ? NULL : site_statement(file, names, &variants[i], unit);
        if (statement && statement->skipped)
            skipped = statement->skipped;
    }
    for (uint32_t i = first; i < unit->blocks.count; i++)
        unit->blocks.items[i]->statements.items[0]->skipped = skipped;
}

// A name outside braces is meant to be there if the statement does nothing but provide it.
static void allow_shared_names(const AsmUnit *unit)
{
    VECTOR_EACH (AsmBlock *const, block, &unit->blocks) {
        AsmStatement *statement = (*block)->statements.items[0];
        bool has_output = statement->operands.count && statement->operands.items->is_written;
        statement->scoping.has_clash =
            statement->skipped || (!has_output && *statement->ptx.code == '.');
    }
}

// The variants of a statement find one fault again and again, each time in other words.
static void drop_repetitions(Arena *arena, Diagnostics *diagnostics)
{
    Map seen = {0};
    uint32_t kept = 0;
    VECTOR_EACH (Diagnostic *const, each, &diagnostics->found) {
        uint64_t key = key_of_string((*each)->targets.count ? (*each)->targets.items[0] : "");
        key = key_with_number(key_with_number(key, (*each)->location.span.start),
                              4 * (*each)->rule + (*each)->severity);
        if (map_add(arena, &seen, key))
            diagnostics->found.items[kept++] = *each;
    }
    diagnostics->found.count = kept;
}

static void take_own_target(const HostFile *file, AsmRequest *request)
{
    const Target *target =
        file->targets.count == 1
            ? catalog_find_target(request->check.catalog, slice_of(file->targets.items[0]))
            : NULL;
    if (!target || !request->explores)
        return;
    request->targets = (Targets){0};
    VECTOR_PUSH(file->arena, &request->targets, target);
    request->explores = false;
}

void sites_check(const HostFile *file, AsmRequest request, Diagnostics *diagnostics,
                 AsmOutcome *outcome)
{
    take_own_target(file, &request);
    VECTOR_EACH (Site, site, &file->sites)
        site->tests_architecture &= !request.reaches_all;
    OuterNames names = find_outer_names(file);
    VECTOR_EACH (Site, site, &file->sites)
        settle_holes(file, &names, site, &request);
    AsmUnit unit =
        asm_unit_create(file->arena, diagnostics->arena, all_targets(request.targets.count));
    for (uint32_t first = 0, end = 0; first < file->sites.count; first = end) {
        const Site *sites = file->sites.items;
        while (end < file->sites.count && sites[end].span.start == sites[first].span.start)
            end++;
        add_variants(file, &names, sites + first, end - first, &request, &unit);
    }
    AsmResults results = results_create(&request, diagnostics, outcome);
    AsmChecker checker = {&results};
    VECTOR_EACH (AsmBlock *const, block, &unit.blocks)
        asm_check_block(&checker, *block);
    asm_check_braces(&unit, names.has_unknown_names);
    allow_shared_names(&unit);
    asm_check_bare_names(&unit);
    results_add_all(&results, &unit.found, unit.targets);
    asm_check_finish(&checker);
    drop_repetitions(file->arena, diagnostics);
}

static void move_fixes(AsmStatement *program, Diagnostic *diagnostic)
{
    Diagnostic found = *diagnostic;
    memset(&diagnostic->fixes, 0, sizeof diagnostic->fixes);
    VECTOR_EACH (Fix *const, each, &found.fixes) {
        Fix *fix = diag_fix(diagnostic, (*each)->safety, "%s", (*each)->title);
        bool is_complete = true;
        VECTOR_EACH (const Edit, edit, &(*each)->edits)
            is_complete &=
                asm_edit_template(program, fix, edit->location.span, slice_of(edit->text));
        if (!span_is_empty((*each)->reach))
            fix->reach = asm_locate(program, (*each)->reach).span;
        fix->changes_dialect = (*each)->changes_dialect;
        fix_keep_if(diagnostic, is_complete && fix->edits.count);
    }
}

void embedded_move_findings(const EmbeddedProgram *program, const Diagnostics *found,
                            const AsmOutcome *counts, Diagnostics *diagnostics, AsmOutcome *outcome)
{
    AsmStatement text = traced_statement(diagnostics->arena, &program->text);
    VECTOR_EACH (Diagnostic *const, each, &found->found) {
        Diagnostic *diagnostic = *each;
        diagnostic->location = asm_locate(&text, diagnostic->location.span);
        VECTOR_EACH (Span, mark, &diagnostic->marks)
            *mark = asm_locate(&text, *mark).span;
        VECTOR_EACH (Note, note, &diagnostic->notes)
            if (note->location.source == found->source)
                note->location = asm_locate(&text, note->location.span);
        move_fixes(&text, diagnostic);
        VECTOR_PUSH(diagnostics->arena, &diagnostics->found, diagnostic);
    }
    // The programs of one file share its path, so their places alone do not tell them apart.
    uint32_t start = program->text.origins.items->location.span.start;
    VECTOR_EACH (const Tally, tally, &counts->tallies)
        VECTOR_PUSH(diagnostics->arena, &outcome->tallies,
                    (Tally){key_with_number(tally->key, start), tally->kind});
}
