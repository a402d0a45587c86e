// Repairs that replace a stretch of tokens with one: an opcode with a fault in its dots or colons,
// and the value of a header directive that is written as on a command line.
#include "isa/isa.h"
#include "syntax/bytes.h"
#include "syntax/recover.h"

// Opcodes

static bool starts_with_modifier(const char *at)
{
    Slice word = {at, (size_t)(skip_followers_and(at, ':') - at)};
    return isa_word(isa_find_word(word))->is_modifier && at[word.length] != ',';
}

typedef struct {
    const char *wrong, *right, *message;
    bool needs_modifier; // after it, since the sign is legal before an operand
} OpcodeFault;

static const OpcodeFault *find_opcode_fault(const char *at)
{
    static const OpcodeFault FAULTS[] = {
        {"..", ".", "modifiers are joined by one dot", false},
        {":::", "::", "the parts of a modifier are joined by two colons", false},
        {":", "::", "the parts of a modifier are joined by '::', not by ':'", false},
        {". ", ".", "no space may follow the dot of a modifier", true},
        {". ", " ", "no modifier follows this dot", false},
        {".\t", "\t", "no modifier follows this dot", false},
        {",", ".", "modifiers are joined by '.', not by ','", true},
        {"-", ".", "modifiers are joined by '.', not by '-'", true},
        {"/", ".", "modifiers are joined by '.', not by '/'", true},
    };
    for (const OpcodeFault *fault = FAULTS; fault < FAULTS + COUNT_OF(FAULTS); fault++)
        if (string_starts_with(at, fault->wrong) &&
            (!fault->needs_modifier || starts_with_modifier(at + strlen(fault->wrong))))
            return fault;
    return NULL;
}

static const char *skip_opcode(const char *at)
{
    for (;;) {
        at = skip_followers_and(at, '_');
        size_t joint = *at == '.' ? 1 : string_starts_with(at, "::") ? 2 : 0;
        if (!joint || !is_follower(at[joint]))
            return at;
        at += joint;
    }
}

void propose_opcode(const SyntaxError *error, Repairs *repairs)
{
    if (!error_is_in_instruction(error))
        return;
    int index = error->first.kind != TOKEN_AT ? 0 : 2;
    index += index && error->count > 1 && error->tokens[1].kind == TOKEN_NOT;
    if (index >= error->count - 1 || !token_is_name(error->tokens[index].kind))
        return;
    Token opcode = error->tokens[index];
    const char *bytes = error->parser->scanner.source->bytes;
    const OpcodeFault *fault = find_opcode_fault(bytes + opcode.span.end);
    bool is_one_colon = fault && string_equals(fault->wrong, ":");
    // After a plain name, or before a space, one colon ends a label.
    if (!fault || (is_one_colon &&
                   (opcode.kind != TOKEN_DOTTED_NAME || !is_follower(bytes[opcode.span.end + 1]))))
        return;
    Span wrong = {opcode.span.end, opcode.span.end + (uint32_t)strlen(fault->wrong)};
    bool is_last = is_blank(*fault->right);
    while (!is_last && bytes[wrong.end] == *fault->right)
        wrong.end++;
    const char *rest = bytes + wrong.end, *end = is_last ? rest : skip_opcode(rest);
    const char *text = string_format(error->arena, "%.*s%s%.*s", SLICE_ARGS(opcode.text),
                                     is_last ? "" : fault->right, (int)(end - rest), rest);
    // After a last dot, a modifier may have been lost.
    TokenRepair *repair = repair_add(error, repairs, is_last ? REPAIR_LIKELY : REPAIR_CERTAIN,
                                     wrong, "%s", fault->message);
    repair->title = string_format(error->arena, "write %s", is_one_colon ? "'::'" : text);
    bool is_call = opcode.kind == TOKEN_CALL || opcode.kind == TOKEN_DOTTED_CALL;
    repair_patch(error, repair, (Span){opcode.span.start, (uint32_t)(end - bytes)},
                 is_call ? TOKEN_DOTTED_CALL : TOKEN_DOTTED_NAME, text);
    repair_edit(error, repair, wrong, fault->right);
}

// The header

// The first number on the rest of the line, before any comment. Empty if there is none.
static Span find_number(const char *bytes, uint32_t offset)
{
    offset += (uint32_t)strcspn(bytes + offset, "0123456789\r\n/,");
    return (Span){offset, offset + (uint32_t)strspn(bytes + offset, "0123456789")};
}

// Replaces all up to the end of the word that holds the number, and a closing sign after it.
static void propose_value(const SyntaxError *error, Repairs *repairs, const char *directive,
                          uint32_t number_end, TokenKind kind, const char *value)
{
    const char *bytes = error->parser->scanner.source->bytes;
    uint32_t end = (uint32_t)(skip_followers_and(bytes + number_end, '.') - bytes);
    Span span = {kind == TOKEN_VERSION ? error->first.span.start : error->first.span.end,
                 end + (bytes[end] == '"' || bytes[end] == ')' || bytes[end] == '>')};
    const char *line = string_format(error->arena, "%s %s", directive, value);
    Span whole = span_join(error->first.span, span);
    if (slice_is(source_slice(error->parser->scanner.source, whole), line))
        return;
    TokenRepair *repair =
        repair_add(error, repairs, REPAIR_LIKELY, whole,
                   "%s is followed on its line by the value alone, as in %s", directive, line);
    repair->title = string_format(error->arena, "write %s", line);
    repair_patch(error, repair, span, kind, kind == TOKEN_VERSION ? line : value);
    repair_edit(error, repair, whole, line);
}

// Also from a compute capability, as in 7.5, and with its suffix set apart, as in sm_90 a.
static void propose_architecture(const SyntaxError *error, Repairs *repairs, Span number)
{
    const char *bytes = error->parser->scanner.source->bytes, *at = bytes + number.end;
    Text name = {.arena = error->arena};
    text_format(&name, "sm_%.*s", (int)(number.end - number.start), bytes + number.start);
    if (at[0] == '.' && ascii_is_digit(at[1])) {
        text_append_char(&name, at[1]);
        at += 2;
    }
    const char *suffix = at + (*at == ' ' || *at == '-');
    if ((*suffix == 'a' || *suffix == 'f') && !is_follower(suffix[1])) {
        text_append_char(&name, *suffix);
        at = suffix;
    }
    propose_value(error, repairs, ".target", (uint32_t)(at - bytes), TOKEN_NAME,
                  text_string(&name));
}

void propose_header_value(const SyntaxError *error, Repairs *repairs)
{
    const Source *source = error->parser->scanner.source;
    Token first = error->first;
    Span number = find_number(source->bytes, first.span.end);
    if (error->parser->place != TOKEN_IN_MODULE || span_is_empty(number))
        return;
    Slice digits = source_slice(source, number);
    char next = source->bytes[number.end];
    if (first.kind == TOKEN_TARGET) {
        propose_architecture(error, repairs, number);
    } else if (first.kind == TOKEN_ADDRESS_SIZE) {
        propose_value(error, repairs, ".address_size", number.end, TOKEN_INTEGER,
                      slice_copy(error->arena, digits));
    } else if (slice_is(first.text, ".version") && (next == '.' || next == ',' || next == '_')) {
        Span minor = find_number(source->bytes, number.end + 1);
        if (minor.start == number.end + 1 && !span_is_empty(minor))
            propose_value(error, repairs, ".version", minor.end, TOKEN_VERSION,
                          string_format(error->arena, "%.*s.%.*s", SLICE_ARGS(digits),
                                        SLICE_ARGS(source_slice(source, minor))));
    }
}
