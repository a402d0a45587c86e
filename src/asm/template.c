#include "asm/template.h"

#include "asm/code.h"
#include "asm/origin.h"

// Counting a + operand twice leaves one number unused and shifts the later ones up.
static void offer_renumbering(AsmStatement *statement, Diagnostic *diagnostic)
{
    uint32_t count = statement->operands.count;
    uint32_t unused = 0, unused_count = 0, excess = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!statement->operands.items[i].is_used && !unused_count++)
            unused = i;
    VECTOR_EACH (const OperandUse, use, &statement->ptx.uses) {
        // Two numbers beyond the last would both become the last.
        if (use->operand >= count && excess && use->operand != excess)
            return;
        if (use->operand >= count)
            excess = use->operand;
    }
    if (unused_count != 1)
        return;
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "close the gap at %s, which is never used",
                        asm_operand_name(statement, unused));
    bool is_complete = true;
    VECTOR_EACH (const OperandUse, use, &statement->ptx.uses)
        if (use->operand > unused)
            is_complete &= asm_edit_template(
                statement, fix, use->written,
                slice_of(asm_operand_name(statement, MIN(use->operand, count) - 1)));
    fix_keep_if(diagnostic, is_complete);
}

static void report_number(AsmStatement *statement, const OperandUse *use, const char *code,
                          Diagnostics *diagnostics)
{
    uint32_t count = statement->operands.count;
    const char *first = asm_operand_name(statement, 0);
    const char *have = !count       ? "no operands"
                       : count == 1 ? string_format(statement->arena, "only %s", first)
                                    : string_format(statement->arena, "only %s to %s", first,
                                                    asm_operand_name(statement, count - 1));
    Diagnostic *diagnostic =
        asm_report(diagnostics, statement, RULE_ASM_OPERAND_NUMBER, use->written,
                   "there is no operand %s: the statement has %s",
                   asm_operand_name(statement, use->operand), have)
            .diagnostic;
    if (code[use->written.start] == ' ')
        diag_note(diagnostic, "operands are substituted in PTX comments too");
    else if (count && statement->operands.items->is_read && statement->operands.items->is_written)
        diag_note(diagnostic, "a + operand has one number, though it is both read and written");
    offer_renumbering(statement, diagnostic);
    statement->has_fault = true;
}

static void check_unused(AsmStatement *statement, Diagnostics *diagnostics)
{
    Diagnostic *diagnostic = NULL;
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const AsmOperand *operand = &statement->operands.items[i];
        // An unused + operand is the usual way to order a variable's uses around an instruction.
        if (operand->is_used || operand->may_be_unused || (operand->is_read && operand->is_written))
            continue;
        if (!diagnostic) {
            diagnostic =
                diag_report_at(diagnostics, RULE_ASM_UNUSED_OPERAND, operand->location,
                               "the template never uses %s", asm_operand_name(statement, i));
            asm_advise((AsmFinding){diagnostic, statement}, (int)i);
        } else if (operand->location.source == diagnostic->location.source) {
            diag_mark(diagnostic, operand->location.span);
        }
    }
}

static bool has_paired_braces(Slice code)
{
    int depth = 0;
    for (size_t i = 0; i < code.length; i++)
        depth += (code.bytes[i] == '{') - (code.bytes[i] == '}');
    return !depth;
}

// `comment` is what was meant as one, and `lost` the code that it takes in.
static void report_comment(AsmStatement *statement, Span comment, Slice lost,
                           Diagnostics *diagnostics)
{
    bool loses_brace =
        !has_paired_braces(lost) && !has_paired_braces(slice_of(statement->ptx.code));
    Diagnostic *diagnostic =
        diag_report_at(diagnostics, RULE_ASM_COMMENT, asm_locate(statement, comment),
                       "this comment has no \\n, so it takes in the %s of the next literal",
                       loses_brace ? "code and a brace" : "code");
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "end it with \\n");
    fix_keep_if(diagnostic,
                asm_edit_template(statement, fix, span_at(comment.end), slice_of("\n")));
    // What is left of the statement would only give errors that follow from this one.
    if (loses_brace)
        asm_give_up(statement, NULL);
    else
        diagnostic->severity = SEVERITY_WARNING;
}

// A comment with // runs on into the next literal if its own has no \n.
static void check_comments(AsmStatement *statement, Diagnostics *diagnostics)
{
    const char *text = statement->template.bytes;
    for (const char *at = text; *at;) {
        Slice comment = code_find_comment(at);
        at = comment.bytes + comment.length;
        if (!slice_starts_with(comment, "//"))
            continue;
        uint32_t start = (uint32_t)(comment.bytes - text), end = start;
        while (text + end < at &&
               asm_origin(statement, end)->literal == asm_origin(statement, start)->literal)
            end++;
        const char *next = text + end + strspn(text + end, " \t");
        // A whole literal that is commented out is meant to be.
        bool is_meant =
            end - start <= strspn(text + start, "/ \t") || string_starts_with(next, "//");
        if (!is_meant && next < at && strcspn(next, ";{}") < (size_t)(at - next)) {
            report_comment(statement, (Span){start, end}, (Slice){next, (size_t)(at - next)},
                           diagnostics);
            return;
        }
    }
}

void asm_check_template(AsmStatement *statement, Diagnostics *diagnostics)
{
    const char *code = code_without_comments(statement->arena, statement->template);
    VECTOR_EACH (const OperandUse, use, &statement->ptx.uses) {
        if (use->operand >= statement->operands.count) {
            report_number(statement, use, code, diagnostics);
            break;
        }
    }
    if (!statement->has_fault && code[strspn(code, CODE_BLANKS)])
        check_unused(statement, diagnostics);
    check_comments(statement, diagnostics);
}
