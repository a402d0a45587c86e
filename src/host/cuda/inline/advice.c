#include "host/cuda/inline/advice.h"

#include "asm/code.h"
#include "asm/origin.h"
#include "host/cuda/inline/edit.h"
#include "host/cuda/inline/guard.h"
#include "host/cuda/inline/letters.h"

static Location locate_token(const CUnit *unit, uint32_t token)
{
    return unit_locate(unit, &unit->tokens[token]);
}

void advice_qualify(const CUnit *unit, Diagnostic *diagnostic)
{
    if (unit->assumptions)
        diag_note(diagnostic, "this branch is compiled with %s", unit->assumptions);
    // A line break would end the #define.
    if (unit->is_macro_bodies) {
        uint32_t kept = 0;
        VECTOR_EACH (Fix *const, fix, &diagnostic->fixes) {
            bool breaks_line = false;
            VECTOR_EACH (const Edit, edit, &(*fix)->edits)
                breaks_line |= strchr(edit->text, '\n') != NULL;
            if (!breaks_line)
                diagnostic->fixes.items[kept++] = *fix;
        }
        diagnostic->fixes.count = kept;
    }
    if (!unit->excuse || diagnostic->severity != SEVERITY_ERROR)
        return;
    diagnostic->severity = SEVERITY_WARNING;
    diag_note(diagnostic, "%s", unit->excuse);
}

static void explain_undeclared(const CudaStatement *statement, Diagnostic *diagnostic, Slice name)
{
    const CUnit *unit = statement->unit;
    // A note with a place shows a declaration that is out of scope.
    VECTOR_EACH (const Note, note, &diagnostic->notes)
        if (note->location.source)
            return;
    const CDeclaration *variable = cuda_variable(statement, name);
    if (variable) {
        note_at(diagnostic, locate_token(unit, variable->token),
                "the C++ variable of that name is not visible to PTX");
        char letter = letter_for_type(variable->value.type);
        diag_help(diagnostic,
                  "pass it as an operand, such as \"%c\"(%.*s), and write its number here",
                  letter ? letter : 'r', SLICE_ARGS(name));
    } else if (diagnostic->severity == SEVERITY_ERROR &&
               (unit->lacks_headers ||
                unit_headers_mention(unit, slice_copy(unit->arena, name), ".reg"))) {
        diagnostic->severity = SEVERITY_WARNING;
        diag_note(diagnostic, "this is an error unless a header declares it");
    }
}

void advice_add_chain(const CudaStatement *statement, Diagnostic *diagnostic)
{
    const CUnit *unit = statement->unit;
    for (const CInstance *instance = statement->instance; instance;) {
        CallLink link = instance_link(unit, instance);
        if (link.call && link.call < unit->token_count)
            note_at(diagnostic, locate_token(unit, link.call),
                    string_format(unit->arena, "in %s, which is %s here", link.name,
                                  link.is_kernel ? "instantiated" : "called"));
        else if (!link.call && instance != statement->instance)
            note_at(diagnostic, locate_token(unit, link.name_token),
                    string_format(unit->arena, "it is reached from %s", link.name));
        instance = link.call ? link.caller : NULL;
    }
}

static void suggest_guard(const CudaStatement *statement, Diagnostic *diagnostic)
{
    bool is_guarded = statement->base.is_guarded;
    if (statement->request->base.explores && is_guarded)
        diag_note(diagnostic, "no other target that its guard admits takes it either");
    else if (diagnostic->rule == RULE_NEEDS_TARGET)
        diag_help(diagnostic, "%s, or compile for a target that has it",
                  is_guarded ? "narrow the guard" : "guard it with a test of __CUDA_ARCH__");
}

void advice_add_at_call(const AsmFinding *finding)
{
    const CudaStatement *statement = cuda_statement(finding->statement);
    Diagnostic *diagnostic = finding->diagnostic;
    diagnostic->fixes.count = 0;
    if (!statement->intrinsic) {
        note_at(diagnostic, locate_token(statement->unit, statement->syntax->keyword),
                "the asm statement is here");
    } else if (diagnostic->severity == SEVERITY_ERROR) {
        // The user has written a call, and the library's instruction is only one of its forms.
        const char *need = strstr(diagnostic->message, " needs ");
        if (need)
            diagnostic->message =
                string_format(diagnostic->arena, "%s%s",
                              statement->unit->tokens[statement->intrinsic].name->text, need);
        diagnostic->notes.count = 0;
        if (statement->call == statement->intrinsic)
            advice_add_chain(statement, diagnostic);
        else
            note_at(diagnostic, locate_token(statement->unit, statement->intrinsic),
                    "it is called here");
    }
    if (diagnostic->rule == RULE_NEEDS_TARGET)
        suggest_guard(statement, diagnostic);
    advice_qualify(statement->unit, diagnostic);
}

static void explain_reach(const CudaStatement *statement, Diagnostic *diagnostic)
{
    const CudaBlock *block = cuda_block(statement->base.block);
    const CFunction *root = statement->base.is_assembled ? block->root : NULL;
    const AsmRequest *request = &statement->request->base;
    // What a kernel needs through a header's function is a need of the kernel's file.
    if (root && request->reaches_all && statement->base.location.source != request->source)
        diagnostic->location = locate_token(statement->unit, root->name_token);
    else if (statement->instance && !statement->syntax->instance_key)
        advice_add_chain(statement, diagnostic);
    else if (root && root != block->function && root->name)
        note_at(diagnostic, locate_token(statement->unit, root->name_token),
                string_format(statement->base.arena, "it is reached from %s", root->name->text));
    suggest_guard(statement, diagnostic);
}

// The first constraint that suits the instruction, by how little the C++ has to change. 0 if none.
static char choose_letter(const CudaStatement *statement, const Rebinding *rebinding)
{
    CValue value = statement->syntax->operands.items[rebinding->operand].value;
    if (rebinding->fits_as_constant && !value.is_variable && !value.type.indirection)
        return 'n';
    const char letters[] = {letter_for_type(value.type), 'r', 'l', 'h', 'f', 'd'};
    for (size_t i = 0; i < COUNT_OF(letters); i++)
        if (rebinding->registers >> letter_register_type(letters[i], is_clang(statement->request)) &
                1 &&
            (!rebinding->needs_float || letters[i] == 'f' || letters[i] == 'd'))
            return letters[i];
    return '\0';
}

// Moves the fixes from `first` on back to `place`, and returns how many they are.
static uint32_t move_fixes(Diagnostic *diagnostic, uint32_t first, uint32_t place)
{
    Fix **fixes = diagnostic->fixes.items;
    for (uint32_t i = first; i < diagnostic->fixes.count; i++, place++) {
        Fix *moved = fixes[i];
        memmove(fixes + place + 1, fixes + place, (i - place) * sizeof *fixes);
        fixes[place] = moved;
    }
    return diagnostic->fixes.count - first;
}

// Another letter is the plainest fix of all, and a cast in C++ is plainer than a cvt in PTX.
static void offer_rebindings(const CudaStatement *statement, const AsmFinding *finding)
{
    Diagnostic *diagnostic = finding->diagnostic;
    uint32_t letters = 0, casts = 0;
    VECTOR_EACH (const Rebinding, rebinding, &finding->rebindings) {
        const CAsmOperand *operand = &statement->syntax->operands.items[rebinding->operand];
        CType type = operand->value.type;
        char letter = choose_letter(statement, rebinding);
        uint32_t first = diagnostic->fixes.count;
        if (!letter)
            continue;
        if (letter == 'n' || letter == letter_for_type(type)) {
            offer_constraint(statement, diagnostic, rebinding->operand, NULL, letter);
            letters += move_fixes(diagnostic, first, letters);
            continue;
        }
        const char *conversion =
            operand->is_output || !type.kind
                ? NULL
                : letter_conversion(letter, type, strstr(statement->base.ptx.code, ".shared"));
        if (conversion)
            offer_conversion(statement, diagnostic, rebinding->operand, letter, conversion);
        else
            diag_help(diagnostic, "bind %%%u with \"%c\", which takes %s", rebinding->operand,
                      letter, letter_takes(letter));
        casts += move_fixes(diagnostic, first, letters + finding->plain_fixes + casts);
    }
}

// Whether a later PTX could make it right. None will change the width of a register.
static bool may_be_newer(const AsmFinding *finding)
{
    RuleId rule = finding->diagnostic->rule;
    if (rule == RULE_UNDECLARED_NAME)
        return slice_starts_with(finding->ptx, "%");
    return finding->diagnostic->severity == SEVERITY_ERROR && rule != RULE_OPERAND_WIDTH &&
           rule != RULE_OPERAND_TYPE && rule != RULE_DUPLICATE_NAME;
}

static void advise_on_ptx(const CudaStatement *statement, const AsmFinding *finding)
{
    Diagnostic *diagnostic = finding->diagnostic;
    if (may_be_newer(finding) && statement->base.template.length &&
        guard_is_newer_than_tables(statement->newer_guards, statement->unit,
                                   asm_origin(finding->statement, finding->written.start)->literal,
                                   statement->request->base.check.catalog)) {
        diagnostic->severity = SEVERITY_WARNING;
        diagnostic->fixes.count = 0;
        diag_note(diagnostic,
                  "its guard asks for more than ptx-tidy's tables know, so this may be valid");
        return;
    }
    if (finding->depends_on_target)
        explain_reach(statement, diagnostic);
    else if (diagnostic->rule == RULE_UNDECLARED_NAME)
        explain_undeclared(statement, diagnostic, finding->ptx);
    VECTOR_EACH (const uint32_t, index, &finding->operands)
        if (diagnostic->severity == SEVERITY_ERROR)
            note_at(diagnostic, statement->base.operands.items[*index].location,
                    string_format(statement->base.arena, "%%%u is \"%s\"(%s)", *index,
                                  statement->syntax->operands.items[*index].letters.bytes,
                                  cuda_spell_operand(statement, *index)));
    offer_rebindings(statement, finding);
}

static void advise_on_operand(const CudaStatement *statement, Diagnostic *diagnostic,
                              uint32_t index)
{
    const AsmOperand *operand = &statement->base.operands.items[index];
    const char *expression = cuda_spell_operand(statement, index);
    char letter = *constraint_letters(&statement->syntax->operands.items[index]);
    Arena *arena = diagnostic->arena;
    if (diagnostic->rule == RULE_ASM_UNUSED_OPERAND) {
        diagnostic->message =
            string_format(arena, "%s, which is %s", diagnostic->message, expression);
    } else if (diagnostic->rule == RULE_ASM_EARLY_CLOBBER) {
        offer_constraint(statement, diagnostic, index, operand->is_read ? "+&" : "=&", letter);
    } else if (diagnostic->rule == RULE_ASM_INPUT_WRITTEN) {
        note_at(diagnostic, operand->location,
                string_format(arena, "the compiler assumes that the register still holds %s",
                              expression));
        diag_help(diagnostic,
                  "make it an output with \"+%c\", or compute in a .reg of the template", letter);
    } else {
        note_at(diagnostic, operand->location,
                string_format(arena, "with =, the compiler does not pass in the value of %s",
                              expression));
        offer_constraint(statement, diagnostic, index, operand->is_early_clobber ? "+&" : "+",
                         letter);
    }
}

// Any statement that leaves a carry may be the one that runs before the reader: any of its
// function if the carry is set there, and otherwise any of its file.
static bool make_chain_volatile(const CudaStatement *reader, const AsmStatement *setter, Fix *fix)
{
    CUnit *unit = reader->unit;
    const CAsm *other = setter ? cuda_statement(setter)->syntax : NULL;
    bool is_complete = true;
    VECTOR_EACH (CFunction *const, function, &unit->functions) {
        if (setter ? *function != cuda_block(setter->block)->function : !(*function)->has_asm)
            continue;
        unit_scan_body(unit, *function);
        VECTOR_EACH (const CAsm, syntax, &(*function)->statements)
            if (syntax == reader->syntax || syntax == other ||
                (code_leaves_carry(syntax->text.bytes) &&
                 locate_token(unit, syntax->keyword).source == fix->source))
                is_complete &= edit_add_volatile(unit, syntax, fix);
    }
    return is_complete;
}

void advice_add(const AsmFinding *finding)
{
    const CudaStatement *statement = cuda_statement(finding->statement);
    const CUnit *unit = statement->unit;
    Diagnostic *diagnostic = finding->diagnostic;
    if (finding->is_about_ptx) {
        advise_on_ptx(statement, finding);
    } else if (finding->operands.count) {
        advise_on_operand(statement, diagnostic, finding->operands.items[0]);
    } else if (diagnostic->rule == RULE_ASM_CARRY_CHAIN) {
        Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "make the chain's statements volatile");
        fix_keep_if(diagnostic, make_chain_volatile(statement, finding->other, fix));
    } else if (diagnostic->rule == RULE_ASM_MEMORY_CLOBBER) {
        Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "add \"memory\"");
        fix_keep_if(diagnostic, edit_add_memory_clobber(unit, statement->syntax, fix));
    } else if (diagnostic->rule == RULE_ASM_NOT_VOLATILE) {
        note_at(diagnostic, statement->base.location,
                "without volatile, the statement counts as a pure function of its inputs");
        Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "add volatile%s",
                            finding->touches_memory ? " and \"memory\"" : "");
        fix_keep_if(diagnostic, edit_add_volatile(unit, statement->syntax, fix) &&
                                    (!finding->touches_memory ||
                                     edit_add_memory_clobber(unit, statement->syntax, fix)));
    }
    // A value that an instance gave is not the template's to mend.
    if (statement->syntax->instance_key && diagnostic->rule != RULE_ASM_UNUSED_OPERAND) {
        diagnostic->fixes.count = 0;
        advice_add_chain(statement, diagnostic);
    }
    // That one is among the findings of the unit, which are all qualified together.
    if (diagnostic->rule != RULE_ASM_UNUSED_OPERAND)
        advice_qualify(unit, diagnostic);
}
