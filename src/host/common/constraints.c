#include "host/common/constraints.h"

#include "base/ascii.h"

// Older versions of LLVM give "f" and "d" typed registers. Whatever takes those takes these too.
static const struct {
    char letter;
    Scalar type;
} REGISTERS[] = {{'b', SCALAR_PRED}, {'h', SCALAR_B16},  {'r', SCALAR_B32},
                 {'l', SCALAR_B64},  {'q', SCALAR_B128}, {'c', SCALAR_B16},
                 {'f', SCALAR_B32},  {'d', SCALAR_B64},  {'N', SCALAR_B64}};

static const char KNOWN_LETTERS[] = "bhrlqcfdN"
                                    "ni"
                                    "moXgpEFVs";

// In the order that the string must have them.
typedef enum { ROLE_OUTPUT, ROLE_INPUT, ROLE_CLOBBER } Role;

typedef struct {
    const Site *site;
    AsmStatement *statement;
    Diagnostics *diagnostics;
    uint32_t counts[ROLE_CLOBBER + 1];
    bool is_malformed;
} Reader;

#define REPORT(reader, location, ...)                                                              \
    ((reader)->statement->has_fault = true,                                                        \
     diag_report_at((reader)->diagnostics, RULE_ASM_CONSTRAINT, location, __VA_ARGS__))

char llvm_constraint_for(Scalar type)
{
    for (size_t i = 0; i < COUNT_OF(REGISTERS); i++)
        if (REGISTERS[i].type == type)
            return REGISTERS[i].letter;
    return '\0';
}

bool llvm_constraints_are_foreign(const Traced *constraints)
{
    for (Slice rest = traced_slice(constraints); rest.length;) {
        Slice item = slice_trim(slice_split(&rest, ','));
        size_t signs = MIN(item.length, strspn(item.bytes, "=&+*"));
        Slice code = slice_after(item, signs);
        if (words_match("v s a x w y {* ^* @* ~{dirflag} ~{flags} ~{scc} ~{vcc}", code))
            return true;
    }
    return false;
}

static void bind_letter(AsmOperand *operand, char letter)
{
    operand->kind = letter == 'n' || letter == 'i' ? ASM_CONSTANT : ASM_ANYTHING;
    for (size_t i = 0; i < COUNT_OF(REGISTERS); i++) {
        if (REGISTERS[i].letter == letter) {
            operand->kind = ASM_REGISTER;
            operand->type = REGISTERS[i].type;
        }
    }
}

static void bind_tied(Reader *reader, AsmOperand *operand, Slice code)
{
    unsigned long tied = strtoul(code.bytes, NULL, 10);
    operand->is_tied = operand->may_be_unused = true;
    if (operand->is_written || tied >= reader->counts[ROLE_OUTPUT]) {
        REPORT(reader, operand->location, "\"%.*s\" must be an input with the number of an output",
               SLICE_ARGS(code));
        return;
    }
    AsmOperand *output = &reader->statement->operands.items[tied];
    output->is_read = true;
    operand->kind = output->kind;
    operand->type = output->type;
}

static AsmOperand read_operand(Reader *reader, Slice item, Location location)
{
    size_t signs = MIN(item.length, strspn(item.bytes, "=&*%"));
    Slice code = slice_trim(slice_after(item, signs));
    bool is_output = *item.bytes == '=';
    AsmOperand operand = {.is_read = !is_output,
                          .is_written = is_output,
                          .is_early_clobber = memchr(item.bytes, '&', signs),
                          .location = location};
    if (code.length && ascii_is_digit(*code.bytes))
        bind_tied(reader, &operand, code);
    else if (strcspn(code.bytes, KNOWN_LETTERS) >= code.length)
        REPORT(reader, location,
               "LLVM has no constraint \"%.*s\" for PTX, only b, h, r, l, q, f, d and n",
               SLICE_ARGS(item));
    else if (code.length == 1 && !memchr(item.bytes, '*', signs))
        bind_letter(&operand, *code.bytes);
    else
        operand.kind =
            strpbrk(slice_copy(reader->statement->arena, code), "mo") ? ASM_TEXT : ASM_ANYTHING;
    if (slice_is(code, "m") || slice_is(code, "o"))
        operand.kind = ASM_TEXT; // it is printed with its brackets
    return operand;
}

static void read_item(Reader *reader, Span span)
{
    const Traced *text = &reader->site->constraints;
    Slice item = {text->text.bytes + span.start, span.end - span.start};
    if (!item.length) {
        uint32_t comma = span.start ? span.start - 1 : 0;
        REPORT(reader, traced_locate(text, (Span){comma, comma + 1}),
               "this comma has a constraint on one side only");
        reader->is_malformed = true;
        return;
    }
    Location location = traced_locate(text, span);
    // An indirect output is given its address like an input.
    Role role = *item.bytes == '~'                           ? ROLE_CLOBBER
                : *item.bytes == '=' && item.bytes[1] != '*' ? ROLE_OUTPUT
                                                             : ROLE_INPUT;
    bool is_late =
        role != ROLE_CLOBBER &&
        (reader->counts[ROLE_CLOBBER] ||
         (role == ROLE_OUTPUT && reader->counts[ROLE_INPUT] && !strstr(text->text.bytes, "=*")));
    if (is_late && !reader->is_malformed)
        REPORT(
            reader, location,
            "\"%.*s\" comes too late: LLVM needs the outputs, then the inputs, then the clobbers",
            SLICE_ARGS(item));
    reader->is_malformed |= is_late;
    if (role == ROLE_CLOBBER) {
        reader->statement->clobbers_memory |= slice_is(item, "~{memory}");
    } else {
        AsmOperand operand = read_operand(reader, item, location);
        VECTOR_PUSH(reader->statement->arena, &reader->statement->operands, operand);
    }
    reader->counts[role]++;
}

static bool check_count(Reader *reader, const PassedValues *passed, Role role)
{
    uint32_t count = reader->counts[role];
    if (!passed->is_counted || (passed->least <= count && count <= passed->most))
        return true;
    const Traced *text = &reader->site->constraints;
    uint32_t given = count < passed->least ? passed->least : passed->most;
    Diagnostic *diagnostic =
        REPORT(reader,
               text->origins.count ? traced_locate(text, (Span){0, text->origins.count})
                                   : reader->statement->location,
               "the constraints have %u %s%s, but the statement %s %s%u", count,
               role == ROLE_OUTPUT ? "output" : "input", plural(count),
               role == ROLE_OUTPUT ? "returns" : "is given",
               passed->least == passed->most ? ""
               : count < given               ? "at least "
                                             : "at most ",
               given);
    if (passed->reason)
        diag_note(diagnostic, "%s", passed->reason);
    if (strchr(text->text.bytes, '+'))
        diag_help(diagnostic,
                  "LLVM has no +: write an output with =, and an input with that output's number");
    else if (strstr(text->text.bytes, " =") || strstr(text->text.bytes, " ~"))
        diag_help(diagnostic, "after a space, LLVM takes any constraint for an input");
    return false;
}

static void check_values(Reader *reader, const PassedValues *passed, AsmOperand *operands)
{
    for (uint32_t i = 0; i < passed->values.count; i++) {
        const Passed *value = &passed->values.items[i];
        AsmOperand *operand = &operands[i];
        Location location = {operand->location.source, value->span};
        unsigned bits = operand->kind == ASM_REGISTER ? scalar_bits(operand->type) : 0;
        operand->is_known = value->is_known;
        operand->value = value->value;
        bool is_cut = bits >= 16 && value->bits > bits && !value->is_known;
        if (!is_cut && !(operand->kind == ASM_CONSTANT && value->is_variable))
            continue;
        Diagnostic *diagnostic =
            is_cut
                ? diag_report_at(
                      reader->diagnostics, RULE_ASM_OPERAND_TYPE, location,
                      "this value has %u bits, but its constraint gives a register of %u",
                      value->bits, bits)
                : diag_report_at(
                      reader->diagnostics, RULE_ASM_OPERAND_TYPE, location,
                      "its constraint needs a constant, but this value is known only at run time");
        note_at(diagnostic, operand->location, "this is its constraint");
        // llc converts a value of another size without a word.
        if (is_cut)
            diagnostic->severity = SEVERITY_WARNING;
    }
}

void llvm_constraints_read(const Site *site, AsmStatement *statement, Diagnostics *diagnostics)
{
    Reader reader = {site, statement, diagnostics};
    const Text *text = &site->constraints.text;
    for (Span span = {0}; text->length && span.start <= text->length; span.start = span.end + 1) {
        span.end = span.start + (uint32_t)strcspn(text->bytes + span.start, ",");
        read_item(&reader, span);
    }
    if (!reader.is_malformed && check_count(&reader, &site->outputs, ROLE_OUTPUT) &&
        check_count(&reader, &site->inputs, ROLE_INPUT)) {
        if (statement->operands.count && !strstr(text->bytes, "=*")) {
            check_values(&reader, &site->outputs, statement->operands.items);
            check_values(&reader, &site->inputs,
                         statement->operands.items + reader.counts[ROLE_OUTPUT]);
        }
        return;
    }
    // Which constraint goes with which number is in doubt now.
    VECTOR_EACH (AsmOperand, operand, &statement->operands)
        operand->kind = ASM_ANYTHING;
}
