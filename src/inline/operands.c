// Checks the constraints of an asm statement, the C types of its operands, and its clobbers.
#include "base/spelling.h"
#include "host/cuda/lex.h"
#include "inline/inspection.h"

typedef struct {
    char letter;
    Scalar type; // of nvcc's register
    CTypeKind kind;
    const char *takes;
} RegisterClass;

static const RegisterClass CLASSES[] = {
    {'h', SCALAR_B16, CTYPE_INTEGER, "a 16-bit integer"},
    {'r', SCALAR_B32, CTYPE_INTEGER, "a 32-bit integer"},
    {'l', SCALAR_B64, CTYPE_INTEGER, "a 64-bit integer or a pointer"},
    {'q', SCALAR_B128, CTYPE_INTEGER, "an __int128"},
    {'f', SCALAR_F32, CTYPE_FLOAT, "a float"},
    {'d', SCALAR_F64, CTYPE_FLOAT, "a double"},
};

// Those that clang has for every processor, and whose PTX is not known here.
static const char CLANG_ONLY_LETTERS[] = "cgmopsEFVX,";

typedef struct {
    Inspection *inspection;
    Snippet *snippet;
    uint32_t index;
    const AsmOperand *operand;
    AsmBinding *binding;
} Subject;

static const RegisterClass *class_of(char letter)
{
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++)
        if (CLASSES[i].letter == letter)
            return &CLASSES[i];
    return NULL;
}

Scalar inline_register_type(char letter)
{
    return class_of(letter) ? class_of(letter)->type : SCALAR_NONE;
}

char letter_for_type(CType type)
{
    if (type.indirection)
        return 'l';
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++)
        if (CLASSES[i].kind == type.kind && scalar_bits(CLASSES[i].type) == type.size * 8U)
            return CLASSES[i].letter;
    return '\0';
}

const char *letter_takes(char letter)
{
    return class_of(letter)->takes;
}

void binding_set_letter(const Inspection *inspection, AsmBinding *binding, char letter)
{
    const RegisterClass *class = class_of(letter);
    binding->letter = letter;
    binding->kind = class                            ? BINDING_REGISTER
                    : letter == 'n' || letter == 'i' ? BINDING_CONSTANT
                    : letter == 'C'                  ? BINDING_TEXT
                                                     : BINDING_UNKNOWN;
    binding->symbol.kind = class ? SYMBOL_REGISTER : SYMBOL_BROKEN;
    binding->symbol.space = SPACE_REG;
    if (class)
        binding->symbol.type =
            is_clang(inspection) ? scalar_of(KIND_UNTYPED, scalar_bits(class->type)) : class->type;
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
    const CUnit *unit = subject->inspection->unit;
    return unit_spell(unit, unit->arena, subject->operand->expression);
}

// The operand then fits anything, so that nothing more is said about it.
static Diagnostic *report(const Subject *subject, RuleId rule, TokenRange range, const char *format,
                          ...) PRINTF_LIKE(4);
static Diagnostic *report(const Subject *subject, RuleId rule, TokenRange range, const char *format,
                          ...)
{
    const CUnit *unit = subject->inspection->unit;
    va_list arguments;
    va_start(arguments, format);
    const char *message = string_vformat(unit->arena, format, arguments);
    va_end(arguments);
    binding_set_letter(subject->inspection, subject->binding, '\0');
    subject->snippet->has_fault = true;
    Location location = unit_locate_range(unit, range);
    return REPORT_AT(subject->inspection, rule, location, "%s", message);
}

static void offer_constraint(const Subject *subject, Diagnostic *diagnostic, const char *modifiers,
                             const char *letters)
{
    Inspection *inspection = subject->inspection;
    const char *text = string_format(inspection->unit->arena, "\"%s%s\"", modifiers, letters);
    Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "write %s", text);
    fix_keep_if(diagnostic, edit_tokens(inspection, subject->snippet->statement, fix,
                                        subject->operand->constraint, text));
}

static void offer_letter(const Subject *subject, Diagnostic *diagnostic, char letter)
{
    if (letter)
        fix_with_letter(subject->inspection, subject->snippet, diagnostic, subject->index, letter);
}

static bool check_modifiers(const Subject *subject, const char *letters)
{
    const AsmOperand *operand = subject->operand;
    const char *text = operand->letters.bytes;
    bool has_direction = strpbrk(text, "=+");
    bool is_early = strchr(text, '&');
    Diagnostic *diagnostic;
    if (operand->is_output && *text != '=' && *text != '+') {
        diagnostic =
            report(subject, RULE_ASM_CONSTRAINT, operand->constraint,
                   "the constraint of an output must start with = or +, but is \"%s\"", text);
        if (has_direction)
            offer_constraint(subject, diagnostic,
                             strchr(text, '+') ? is_early ? "+&" : "+"
                             : is_early        ? "=&"
                                               : "=",
                             letters);
        else
            subject->binding->undirected = diagnostic;
    } else if (!operand->is_output &&
               (has_direction || (is_early && is_clang(subject->inspection)))) {
        diagnostic =
            report(subject, RULE_ASM_CONSTRAINT, operand->constraint,
                   "\"%s\" is the constraint of an output, but stands among the inputs", text);
        diag_help(diagnostic, "outputs come after the first colon, and inputs after the second");
    } else {
        return true;
    }
    return false;
}

static void report_letters(const Subject *subject, const char *letters)
{
    const AsmOperand *operand = subject->operand;
    const char *compiler = compiler_name(subject->inspection);
    char fitting = letter_for_type(operand->value.type);
    Diagnostic *diagnostic;
    if (lex_is_digit(*letters)) {
        diagnostic = report(subject, RULE_ASM_CONSTRAINT, operand->constraint,
                            "%s takes no matching constraint such as \"%s\"", compiler, letters);
        diag_help(diagnostic,
                  "to read and write one variable, give its output a + and drop this input");
    } else if (strlen(letters) != 1) {
        diagnostic = report(subject, RULE_ASM_CONSTRAINT, operand->constraint,
                            "a constraint needs exactly one letter, but \"%s\" has %zu",
                            operand->letters.bytes, strlen(letters));
    } else {
        diagnostic = report(subject, RULE_ASM_CONSTRAINT, operand->constraint,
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
    const AsmStatement *statement = subject->snippet->statement;
    uint32_t matched = (uint32_t)(*letters - '0');
    if (lex_is_digit(*letters)) {
        if (!letters[1] && matched < subject->index && statement->operands.items[matched].is_output)
            binding_set_letter(subject->inspection, subject->binding,
                               subject->snippet->bindings[matched].letter);
        return true;
    }
    for (const char *letter = letters; *letter; letter++)
        if (!class_of(*letter) && !strchr("ni", *letter) && !strchr(CLANG_ONLY_LETTERS, *letter))
            return false;
    if (*letters && !letters[1])
        binding_set_letter(subject->inspection, subject->binding, *letters);
    return *letters;
}

static bool read_letters(const Subject *subject, const char *letters)
{
    if (is_clang(subject->inspection))
        return read_clang_letters(subject, letters);
    if (strlen(letters) != 1 || (!class_of(*letters) && *letters != 'n' && *letters != 'C'))
        return false;
    binding_set_letter(subject->inspection, subject->binding, *letters);
    return true;
}

const char *conversion_for(CType type, char letter, bool is_for_shared)
{
    static const char *const CASTS[][2] = {{"(short)", "(unsigned short)"},
                                           {"(int)", "(unsigned)"},
                                           {"(long long)", "(unsigned long long)"}};
    if (type.indirection)
        return letter == 'r' && is_for_shared ? "(unsigned)__cvta_generic_to_shared" : NULL;
    if (type.kind == CTYPE_RECORD)
        return letter == 'h' && type.record && slice_ends_with(name_slice(type.record), "half")
                   ? "__half_as_ushort"
                   : NULL;
    if (letter == 'f' || letter == 'd')
        return letter == 'f' ? "(float)" : "(double)";
    if (type.kind == CTYPE_FLOAT)
        return letter == 'r' && type.size == 4   ? "__float_as_uint"
               : letter == 'l' && type.size == 8 ? "__double_as_longlong"
                                                 : NULL;
    return letter == 'q' ? NULL
                         : CASTS[letter == 'h'   ? 0
                                 : letter == 'r' ? 1
                                                 : 2][type.is_unsigned];
}

static void check_register_type(const Subject *subject)
{
    const AsmOperand *operand = subject->operand;
    CType type = operand->value.type;
    char letter = subject->binding->letter;
    if ((!type.kind && !type.indirection) || letter_for_type(type) == letter)
        return;
    Diagnostic *diagnostic =
        report(subject, RULE_ASM_OPERAND_TYPE, operand->expression, "\"%c\" needs %s, but %s is %s",
               letter, letter_takes(letter), spell_expression(subject),
               describe_type(subject->inspection->unit->arena, type));
    const char *text = subject->snippet->statement->text.bytes;
    const char *conversion =
        operand->is_output ? NULL : conversion_for(type, letter, strstr(text, ".shared"));
    // Another letter keeps the value, but suits the instruction only if it keeps the width too.
    bool keeps_width = type.size * 8U == scalar_bits(class_of(letter)->type) && !type.indirection;
    bool prefers_letter = keeps_width && strstr(text, type.kind == CTYPE_FLOAT ? ".f" : ".");
    if (conversion && !prefers_letter)
        fix_with_conversion(subject->inspection, subject->snippet, diagnostic, subject->index,
                            letter, conversion);
    offer_letter(subject, diagnostic, letter_for_type(type));
    if (conversion && prefers_letter)
        fix_with_conversion(subject->inspection, subject->snippet, diagnostic, subject->index,
                            letter, conversion);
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
    const AsmOperand *operand = subject->operand;
    CValue value = operand->value;
    bool is_number = value.type.kind && value.type.kind != CTYPE_RECORD && !value.type.indirection;
    Arena *arena = subject->inspection->unit->arena;
    // clang folds the operand after inlining and unrolling.
    if (!operand->is_output && is_clang(subject->inspection))
        return;
    Diagnostic *diagnostic;
    if (operand->is_output) {
        diagnostic = report(subject, RULE_ASM_CONSTRAINT, operand->constraint,
                            "an output needs a register, but \"%s\" is for constants",
                            operand->letters.bytes);
    } else if (value.is_variable && (is_number || value.type.indirection)) {
        diagnostic = report(subject, RULE_ASM_OPERAND_TYPE, operand->expression,
                            "\"n\" needs a constant expression, but %s is known only at run time",
                            spell_expression(subject));
        diag_help(diagnostic,
                  "if the instruction needs an immediate, make it a template parameter");
    } else if (is_number && value.type.kind == CTYPE_FLOAT) {
        diagnostic = report(subject, RULE_ASM_OPERAND_TYPE, operand->expression,
                            "\"n\" needs an integer, but %s is %s", spell_expression(subject),
                            describe_type(arena, value.type));
    } else {
        return;
    }
    offer_letter(subject, diagnostic, letter_for_type(value.type));
}

static void check_operand(const Subject *subject)
{
    const AsmOperand *operand = subject->operand;
    const char *text = operand->letters.bytes;
    const char *letters = text + strspn(text, "=+&");
    AsmBinding *binding = subject->binding;
    binding->is_written = operand->is_output;
    binding->is_read = !operand->is_output || *text == '+';
    binding->is_early_clobber = strchr(text, '&');
    binding->symbol.is_given_constant = !operand->is_output && operand->value.is_known;
    binding->symbol.given_value = operand->value.value;
    binding_set_letter(subject->inspection, binding, '\0');
    if (!check_modifiers(subject, letters))
        return;
    const CToken *first = &subject->inspection->unit->tokens[operand->expression.start];
    if (!read_letters(subject, letters))
        report_letters(subject, letters);
    else if (operand->is_output && operand->value.is_rvalue)
        report(subject, RULE_ASM_OPERAND_TYPE, operand->expression,
               "an output must be something to assign to, but %s is a value",
               spell_expression(subject));
    else if (binding->kind == BINDING_CONSTANT)
        check_constant(subject);
    else if (binding->kind == BINDING_REGISTER && !is_clang(subject->inspection))
        check_register_type(subject);
    else if (binding->kind == BINDING_TEXT && first->word == WORD_STRING) {
        report(subject, RULE_ASM_OPERAND_TYPE, operand->expression,
               "\"C\" needs a constexpr array of char, but this is a literal");
        binding_set_letter(subject->inspection, binding, 'C');
    }
}

static void check_clobber(Inspection *inspection, Snippet *snippet, const AsmClobber *clobber)
{
    const CUnit *unit = inspection->unit;
    bool is_flags = slice_is(clobber->text, "cc");
    if (slice_is(clobber->text, "memory") || !clobber->text.length ||
        (is_flags && is_clang(inspection)))
        return;
    Location location = unit_locate_range(unit, clobber->literals);
    Diagnostic *diagnostic =
        REPORT_AT(inspection, RULE_ASM_CLOBBER, location,
                  "%s takes only the clobber \"memory\" in device code, not \"%s\"",
                  compiler_name(inspection), clobber->text.bytes);
    TokenRange range = clobber->literals;
    if (spelling_distance(clobber->text, slice_of("memory")) != SPELLING_UNRELATED) {
        Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "write \"memory\"");
        fix_keep_if(diagnostic,
                    edit_tokens(inspection, snippet->statement, fix, range, "\"memory\""));
        return;
    }
    if (unit->tokens[range.end].word == ',')
        range.end++;
    else if (unit->tokens[range.start - 1].word == ',')
        range.start--;
    Fix *fix = diag_fix(diagnostic, is_flags ? FIX_SAFE : FIX_UNSAFE, "remove it");
    fix_keep_if(diagnostic, edit_tokens(inspection, snippet->statement, fix, range, ""));
}

static void check_comma(Inspection *inspection, const Snippet *snippet, const AsmOperand *operand)
{
    if (!operand->lacks_comma || !is_clang(inspection))
        return;
    TokenRange before = {operand[-1].expression.end, operand[-1].expression.end + 1};
    Diagnostic *diagnostic =
        REPORT_AT(inspection, RULE_ASM_SYNTAX, unit_locate_range(inspection->unit, before),
                  "clang needs a comma after this operand");
    Fix *fix = diag_fix(diagnostic, FIX_SAFE, "add ','");
    fix_keep_if(diagnostic, edit_tokens(inspection, snippet->statement, fix, before, "),"));
}

void operands_check(Inspection *inspection, Snippet *snippet)
{
    const AsmStatement *statement = snippet->statement;
    snippet->bindings =
        ARENA_NEW_ARRAY(snippet->fragment->arena, AsmBinding, statement->operands.count);
    for (uint32_t i = 0; i < statement->operands.count; i++)
        check_operand(&(Subject){inspection, snippet, i, &statement->operands.items[i],
                                 &snippet->bindings[i]});
    VECTOR_EACH (const AsmOperand, operand, &statement->operands)
        check_comma(inspection, snippet, operand);
    VECTOR_EACH (const AsmClobber, clobber, &statement->clobbers)
        check_clobber(inspection, snippet, clobber);
}

// Moves the outputs from `first` on to the start of the inputs, which keeps every number.
static bool move_colon(Inspection *inspection, const AsmStatement *statement, uint32_t first,
                       uint32_t end, Fix *fix)
{
    const CToken *tokens = inspection->unit->tokens;
    const AsmOperand *operands = statement->operands.items;
    uint32_t before = first ? operands[first - 1].expression.end : statement->literals.end;
    before += first && tokens[before + 1].word == ',';
    const char *colon = !first ? "::" : tokens[before].word == ',' ? " :" : ") :";
    uint32_t after = operands[end - 1].expression.end + 1;
    const char *joint = tokens[after].word == WORD_SCOPE  ? ":"
                        : end < statement->operands.count ? ","
                                                          : "";
    return edit_tokens(inspection, statement, fix, (TokenRange){before, before + 1}, colon) &&
           (after == statement->close ||
            edit_tokens(inspection, statement, fix, (TokenRange){after, after + 1}, joint));
}

void operands_offer_directions(Inspection *inspection, Snippet *snippet)
{
    const AsmStatement *statement = snippet->statement;
    const AsmBinding *bindings = snippet->bindings;
    uint32_t end = 0;
    while (end < statement->operands.count && statement->operands.items[end].is_output)
        end++;
    uint32_t first = end;
    while (first && bindings[first - 1].undirected && !bindings[first - 1].is_stored &&
           (bindings[first - 1].is_loaded || !bindings[first - 1].is_used))
        first--;
    for (uint32_t i = 0; i < end; i++) {
        Diagnostic *diagnostic = bindings[i].undirected;
        if (diagnostic && i >= first) {
            Fix *fix = diag_fix(diagnostic, FIX_UNSAFE, "make it an input, after the second colon");
            fix_keep_if(diagnostic, move_colon(inspection, statement, first, end, fix));
        } else if (diagnostic && bindings[i].is_stored) {
            Subject subject = {inspection, snippet, i, &statement->operands.items[i]};
            offer_constraint(&subject, diagnostic, bindings[i].is_loaded ? "+" : "=",
                             subject.operand->letters.bytes);
        } else if (diagnostic) {
            diag_help(diagnostic, "if it is an input, it belongs after the second colon");
        }
    }
}
