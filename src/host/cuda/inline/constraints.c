#include "host/cuda/inline/constraints.h"

#include "base/ascii.h"
#include "base/spelling.h"
#include "host/cuda/arithmetic.h"
#include "host/cuda/inline/edit.h"
#include "host/cuda/inline/letters.h"

// Those that clang has for every processor, and whose PTX is not known here.
static const char CLANG_ONLY_LETTERS[] = "cgmopsEFVX,";

// One operand, as it is written and as asm/ gets it.
typedef struct {
    CudaStatement *statement;
    uint32_t index;
    const CAsmOperand *operand;
    AsmOperand *bound;
    bool is_clang;
} Subject;

static void set_letter(const Subject *subject, char letter)
{
    Scalar type = subject->bound->type = letter_register_type(letter, subject->is_clang);
    subject->bound->kind = type                             ? ASM_REGISTER
                           : letter == 'n' || letter == 'i' ? ASM_CONSTANT
                           : letter == 'C'                  ? ASM_TEXT
                                                            : ASM_ANYTHING;
}

static const char *describe_type(Arena *arena, CType type)
{
    if (type.indirection)
        return "a pointer";
    if (type.kind == CTYPE_RECORD)
        return type.record ? string_format(arena, "of type %s", type.record->text) : "a struct";
    if (type.kind == CTYPE_INTEGER)
        return string_format(arena, "%s %u-bit integer", type.size == 1 ? "an" : "a",
                             type.size * 8);
    return type.kind == CTYPE_BOOL ? "a bool" : type.size == 4 ? "a float" : "a double";
}

static const char *spell_expression(const Subject *subject)
{
    return cuda_spell_operand(subject->statement, subject->index);
}

#define REPORT(subject, rule, range, ...)                                                          \
    (set_letter(subject, '\0'), (subject)->statement->base.has_fault = true,                       \
     diag_report_at(cuda_findings((subject)->statement), rule,                                     \
                    unit_locate_range((subject)->statement->unit, range), __VA_ARGS__))

static void offer_modifiers(const CudaStatement *statement, const CAsmOperand *operand,
                            Diagnostic *diagnostic, bool is_read)
{
    const char *text =
        string_format(statement->base.arena, "\"%c%s%s\"", is_read ? '+' : '=',
                      strchr(operand->letters.bytes, '&') ? "&" : "", constraint_letters(operand));
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "write %s", text);
    fix_keep_if(diagnostic,
                edit_tokens(statement->unit, statement->syntax, fix, operand->constraint, text));
}

static void offer_letter(const Subject *subject, Diagnostic *diagnostic, char letter)
{
    if (letter)
        offer_constraint(subject->statement, diagnostic, subject->index, NULL, letter);
}

static bool check_modifiers(const Subject *subject)
{
    const CAsmOperand *operand = subject->operand;
    const char *text = operand->letters.bytes;
    bool has_direction = strpbrk(text, "=+");
    Diagnostic *diagnostic;
    if (operand->is_output && *text != '=' && *text != '+') {
        diagnostic =
            REPORT(subject, RULE_ASM_CONSTRAINT, operand->constraint,
                   "the constraint of an output must start with = or +, but is \"%s\"", text);
        if (has_direction)
            offer_modifiers(subject->statement, operand, diagnostic, strchr(text, '+'));
        else
            subject->statement->undirected[subject->index] = diagnostic;
    } else if (!operand->is_output &&
               (has_direction || (subject->bound->is_early_clobber && subject->is_clang))) {
        diagnostic =
            REPORT(subject, RULE_ASM_CONSTRAINT, operand->constraint,
                   "\"%s\" is the constraint of an output, but stands among the inputs", text);
        diag_help(diagnostic, "outputs come after the first colon, and inputs after the second");
    } else {
        return true;
    }
    return false;
}

static void report_letters(const Subject *subject, const char *letters)
{
    const CAsmOperand *operand = subject->operand;
    const char *compiler = compiler_name(subject->statement->request);
    char fitting = letter_for_type(operand->value.type);
    Diagnostic *diagnostic;
    if (ascii_is_digit(*letters)) {
        diagnostic = REPORT(subject, RULE_ASM_CONSTRAINT, operand->constraint,
                            "%s takes no matching constraint such as \"%s\"", compiler, letters);
        diag_help(diagnostic,
                  "to read and write one variable, give its output a + and drop this input");
    } else if (strlen(letters) != 1) {
        diagnostic = REPORT(subject, RULE_ASM_CONSTRAINT, operand->constraint,
                            "a constraint needs exactly one letter, but \"%s\" has %zu",
                            operand->letters.bytes, strlen(letters));
    } else {
        diagnostic = REPORT(subject, RULE_ASM_CONSTRAINT, operand->constraint,
                            "%s has no constraint \"%s\" for PTX, only h, r, l, q, f, d and n",
                            compiler, letters);
        if (*letters == 'i')
            fitting = 'n';
        else if (*letters == 'b' || *letters == 'p' || operand->value.type.kind == CTYPE_BOOL)
            diag_help(diagnostic, "no constraint gives a predicate: pass an int with \"r\", and "
                                  "test it with setp.ne.u32 into a .reg .pred");
        if (*letters == 'm' || *letters == 'b' || *letters == 'p')
            fitting = '\0';
    }
    offer_letter(subject, diagnostic, fitting);
}

static bool read_clang_letters(const Subject *subject, const char *letters)
{
    if (ascii_is_digit(*letters)) {
        uint32_t tied = (uint32_t)(*letters - '0');
        const AsmOperand *operands = subject->statement->base.operands.items;
        if (!letters[1] && tied < subject->index && operands[tied].is_written) {
            subject->bound->kind = operands[tied].kind;
            subject->bound->type = operands[tied].type;
        }
        return true;
    }
    for (const char *letter = letters; *letter; letter++)
        if (!letter_register_type(*letter, true) && !strchr("ni", *letter) &&
            !strchr(CLANG_ONLY_LETTERS, *letter))
            return false;
    if (*letters && !letters[1])
        set_letter(subject, *letters);
    return *letters;
}

static bool read_letters(const Subject *subject, const char *letters)
{
    if (subject->is_clang)
        return read_clang_letters(subject, letters);
    set_letter(subject, *letters);
    return subject->bound->kind != ASM_ANYTHING && *letters != 'i' && !letters[1];
}

static void check_register_type(const Subject *subject)
{
    const CAsmOperand *operand = subject->operand;
    CType type = operand->value.type;
    char letter = *constraint_letters(operand);
    if ((!type.kind && !type.indirection) || letter_for_type(type) == letter)
        return;
    Diagnostic *diagnostic =
        REPORT(subject, RULE_ASM_OPERAND_TYPE, operand->expression, "\"%c\" needs %s, but %s is %s",
               letter, letter_takes(letter), spell_expression(subject),
               describe_type(subject->statement->base.arena, type));
    const char *text = subject->statement->base.template.bytes;
    const char *conversion =
        operand->is_output ? NULL : letter_conversion(letter, type, strstr(text, ".shared"));
    // Another letter keeps the value, but suits the instruction only if it keeps the width too.
    bool keeps_width =
        type.size * 8U == scalar_bits(letter_register_type(letter, false)) && !type.indirection;
    bool prefers_letter = keeps_width && strstr(text, type.kind == CTYPE_FLOAT ? ".f" : ".");
    if (conversion && !prefers_letter)
        offer_conversion(subject->statement, diagnostic, subject->index, letter, conversion);
    offer_letter(subject, diagnostic, letter_for_type(type));
    if (conversion && prefers_letter)
        offer_conversion(subject->statement, diagnostic, subject->index, letter, conversion);
    if (conversion || type.indirection)
        return;
    if (type.kind == CTYPE_RECORD)
        diag_help(diagnostic, "pass its members one by one, or its bits as an integer");
    else if (operand->is_output)
        diag_help(diagnostic, "an output cannot be cast: let it write %s, and copy from that",
                  letter_takes(letter));
}

static void check_constant(const Subject *subject)
{
    const CAsmOperand *operand = subject->operand;
    CValue value = operand->value;
    bool is_number = value.type.kind && value.type.kind != CTYPE_RECORD && !value.type.indirection;
    Arena *arena = subject->statement->base.arena;
    // clang folds the operand after inlining and unrolling.
    if (!operand->is_output && subject->is_clang)
        return;
    Diagnostic *diagnostic;
    if (operand->is_output) {
        diagnostic = REPORT(subject, RULE_ASM_CONSTRAINT, operand->constraint,
                            "an output needs a register, but \"%s\" is for constants",
                            operand->letters.bytes);
    } else if (value.is_variable && (is_number || value.type.indirection)) {
        diagnostic = REPORT(subject, RULE_ASM_OPERAND_TYPE, operand->expression,
                            "\"n\" needs a constant expression, but %s is known only at run time",
                            spell_expression(subject));
        diag_help(diagnostic,
                  "if the instruction needs an immediate, make it a template parameter");
    } else if (is_number && value.type.kind == CTYPE_FLOAT) {
        diagnostic = REPORT(subject, RULE_ASM_OPERAND_TYPE, operand->expression,
                            "\"n\" needs an integer, but %s is %s", spell_expression(subject),
                            describe_type(arena, value.type));
    } else {
        return;
    }
    offer_letter(subject, diagnostic, letter_for_type(value.type));
}

static void check_operand(const Subject *subject)
{
    const CAsmOperand *operand = subject->operand;
    const char *letters = constraint_letters(operand);
    if (!check_modifiers(subject))
        return;
    const CToken *first = &subject->statement->unit->tokens[operand->expression.start];
    if (!read_letters(subject, letters))
        report_letters(subject, letters);
    else if (operand->is_output && operand->value.is_rvalue)
        REPORT(subject, RULE_ASM_OPERAND_TYPE, operand->expression,
               "an output must be something to assign to, but %s is a value",
               spell_expression(subject));
    else if (subject->bound->kind == ASM_CONSTANT)
        check_constant(subject);
    else if (subject->bound->kind == ASM_REGISTER && !subject->is_clang)
        check_register_type(subject);
    else if (subject->bound->kind == ASM_TEXT && first->word == WORD_STRING) {
        REPORT(subject, RULE_ASM_OPERAND_TYPE, operand->expression,
               "\"C\" needs a constexpr array of char, but this is a literal");
        set_letter(subject, 'C');
    }
}

static bool has_wide_masks(const CudaStatement *statement)
{
    const Targets *targets = &statement->request->base.targets;
    for (uint32_t i = 0; i < targets->count; i++)
        if (statement->unit->targets & target_bit(i) &&
            targets->items[i]->lane_mask_width > NVIDIA_WARP_WIDTH)
            return true;
    return false;
}

// A constant is printed as a signed number of its own width. Where lane masks are wider, though,
// 0xffffffff must not pass for -1.
static void read_constant(const Subject *subject)
{
    const CUnit *unit = subject->statement->unit;
    CValue value = subject->operand->value;
    value.type.is_unsigned &= value.value == UINT32_MAX && has_wide_masks(subject->statement);
    if (value.is_known)
        subject->bound->value = value.type.kind != CTYPE_BOOL
                                    ? cvalue_convert(value, value.type).value
                                : subject->is_clang ? -value.value
                                                    : value.value;
    TokenRange expression = subject->operand->expression;
    const CToken *token = &unit->tokens[expression.start];
    if (expression.end == expression.start + 1 && token->word == WORD_NUMBER &&
        !(token->flags & TOKEN_FROM_MACRO) && !is_built_by_macro(unit, subject->statement->syntax))
        subject->bound->number = unit_locate(unit, token);
}

static void check_clobber(CudaStatement *statement, const CAsmClobber *clobber)
{
    const CUnit *unit = statement->unit;
    bool is_flags = slice_is(clobber->text, "cc"), is_memory = slice_is(clobber->text, "memory");
    statement->base.clobbers_memory |= is_memory;
    if (is_memory || !clobber->text.length || (is_flags && is_clang(statement->request)))
        return;
    TokenRange range = clobber->literals;
    Diagnostic *diagnostic =
        diag_report_at(cuda_findings(statement), RULE_ASM_CLOBBER, unit_locate_range(unit, range),
                       "%s takes only the clobber \"memory\" in device code, not \"%s\"",
                       compiler_name(statement->request), clobber->text.bytes);
    if (spelling_distance(clobber->text, slice_of("memory")) != SPELLING_UNRELATED) {
        Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "write \"memory\"");
        fix_keep_if(diagnostic, edit_tokens(unit, statement->syntax, fix, range, "\"memory\""));
        return;
    }
    if (unit->tokens[range.end].word == ',')
        range.end++;
    else if (unit->tokens[range.start - 1].word == ',')
        range.start--;
    Fix *fix = diag_fix(diagnostic, is_flags ? FIX_SAFE : FIX_UNSAFE, "remove it");
    fix_keep_if(diagnostic, edit_tokens(unit, statement->syntax, fix, range, ""));
}

static void report_comma(const CudaStatement *statement, const CAsmOperand *previous)
{
    TokenRange close = {previous->expression.end, previous->expression.end + 1};
    Diagnostic *diagnostic = diag_report_at(cuda_findings(statement), RULE_ASM_SYNTAX,
                                            unit_locate_range(statement->unit, close),
                                            "clang needs a comma after this operand");
    Fix *fix = diag_fix(diagnostic, FIX_SAFE, "add ','");
    fix_keep_if(diagnostic, edit_tokens(statement->unit, statement->syntax, fix, close, "),"));
}

// The branches of an #if inside a template share one list of operands.
static bool has_branches(const CUnit *unit, const CAsm *syntax)
{
    Location whole = unit_locate_range(unit, (TokenRange){syntax->open, syntax->literals.end + 1});
    const char *text = whole.source->bytes;
    for (uint32_t i = whole.span.start; i < whole.span.end; i++)
        if (text[i] == '\n' && text[i + 1 + strspn(text + i + 1, " \t")] == '#')
            return true;
    return false;
}

void constraints_read(CudaStatement *statement)
{
    const CAsm *syntax = statement->syntax;
    AsmStatement *base = &statement->base;
    bool shares_operands = has_branches(statement->unit, syntax);
    VECTOR_RESERVE(base->arena, &base->operands, syntax->operands.count);
    statement->undirected = ARENA_NEW_ARRAY(base->arena, Diagnostic *, syntax->operands.count);
    VECTOR_EACH (const CAsmOperand, operand, &syntax->operands) {
        AsmOperand bound = {
            .is_read = !operand->is_output || operand->letters.bytes[0] == '+',
            .is_written = operand->is_output,
            .is_early_clobber = strchr(operand->letters.bytes, '&'),
            .is_tied = ascii_is_digit(operand->letters.bytes[0]),
            .may_be_unused = shares_operands && !operand->is_output,
            .is_known = !operand->is_output && operand->value.is_known,
            .value = operand->value.value,
            .location = unit_locate_range(statement->unit, operand_tokens(operand)),
        };
        VECTOR_PUSH(base->arena, &base->operands, bound);
        Subject subject = {statement, base->operands.count - 1, operand,
                           VECTOR_LAST(&base->operands), is_clang(statement->request)};
        check_operand(&subject);
        if (subject.bound->kind == ASM_CONSTANT)
            read_constant(&subject);
        if (operand->lacks_comma && subject.is_clang)
            report_comma(statement, operand - 1);
    }
    VECTOR_EACH (const CAsmClobber, clobber, &syntax->clobbers)
        check_clobber(statement, clobber);
}

// Moves the outputs from `first` on to the start of the inputs, which keeps every number.
static bool move_colon(const CUnit *unit, const CAsm *statement, uint32_t first, uint32_t end,
                       Fix *fix)
{
    const CToken *tokens = unit->tokens;
    const CAsmOperand *operands = statement->operands.items;
    uint32_t before = first ? operands[first - 1].expression.end : statement->literals.end;
    before += first && tokens[before + 1].word == ',';
    const char *colon = !first ? "::" : tokens[before].word == ',' ? " :" : ") :";
    uint32_t after = operands[end - 1].expression.end + 1;
    const char *joint = tokens[after].word == WORD_SCOPE  ? ":"
                        : end < statement->operands.count ? ","
                                                          : "";
    return edit_tokens(unit, statement, fix, (TokenRange){before, before + 1}, colon) &&
           (after == statement->close ||
            edit_tokens(unit, statement, fix, (TokenRange){after, after + 1}, joint));
}

void constraints_offer_directions(const CudaStatement *statement)
{
    const AsmOperand *bound = statement->base.operands.items;
    uint32_t end = 0;
    while (end < statement->base.operands.count && bound[end].is_written)
        end++;
    uint32_t first = end;
    while (first && statement->undirected[first - 1] && !bound[first - 1].is_stored &&
           (bound[first - 1].is_loaded || !bound[first - 1].is_used))
        first--;
    for (uint32_t i = 0; i < end; i++) {
        Diagnostic *diagnostic = statement->undirected[i];
        if (diagnostic && i >= first) {
            Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "make it an input, after the second colon");
            fix_keep_if(diagnostic,
                        move_colon(statement->unit, statement->syntax, first, end, fix));
        } else if (diagnostic && bound[i].is_stored) {
            offer_modifiers(statement, &statement->syntax->operands.items[i], diagnostic,
                            bound[i].is_loaded);
        } else if (diagnostic) {
            diag_help(diagnostic, "if it is an input, it belongs after the second colon");
        }
    }
}
