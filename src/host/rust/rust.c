#include "host/rust/rust.h"

#include "base/ascii.h"
#include "host/rust/macros.h"

enum { DEEPEST_MACRO = 32, MOST_EXPANSIONS = 512 };

// Where code stands: in an expansion of a macro, or with NULL outside any.
typedef struct {
    const RustMacros *macros;
    const Expansion *expansion;
    unsigned depth; // that is left
} Scope;

static Scope scope_within(Scope scope, const Expansion *expansion)
{
    return (Scope){scope.macros, expansion, scope.depth - 1};
}

// What stringify! gives. The crate `paste` joins what stands in [< >] into one name.
static void append_spelling(Scope scope, Traced *out, Lexemes code, Location location)
{
    bool is_pasted = code.at->reach > 2 && lexeme_is(code.at, "[") && lexeme_is(code.at + 1, "<");
    if (is_pasted)
        code = (Lexemes){code.at + 2, code.at + code.at->reach - 1};
    for (const Lexeme *at = code.at; at < code.end; at++) {
        Lexemes value =
            lexeme_is(at, "$") ? expansion_find(scope.expansion, at[1].text) : (Lexemes){0};
        if (at > code.at && !is_pasted && at->text.bytes > at[-1].text.bytes + at[-1].text.length)
            traced_append_made(out, slice_of(" "), location);
        if (!host_spend(scope.macros->file, COST_OF_BYTE * (int64_t)at->text.length) ||
            (lexeme_is(at, "$") && (lexemes_are_empty(value) || !scope.depth))) {
            traced_append_hole(out, HOLE_TEXT, location);
            return;
        }
        if (lexeme_is(at, "$"))
            append_spelling(scope_within(scope, scope.expansion->caller), out, value, location);
        else
            traced_append_made(out, at->text, location);
        at += lexeme_is(at, "$");
    }
}

// For an expression that gives a literal. Returns false if it is not known.
static bool append_known(Scope scope, Traced *out, Lexemes code, Location location);

static void append_text(Scope scope, Traced *out, Lexemes code, Location outer)
{
    HostFile *file = scope.macros->file;
    Location location = lexemes_are_empty(code) ? outer : host_locate(file, code);
    if (lexemes_are_empty(code) || !scope.depth || !host_spend(file, COST_OF_BYTE) ||
        !append_known(scope, out, code, location))
        traced_append_hole(out, HOLE_TEXT, location);
}

// `code` stands in `expansion`, and takes the place of what is at `location`.
static void interpolate(Scope scope, const Expansion *expansion, Traced *out, Lexemes code,
                        Location location)
{
    Traced value = traced_create(out->text.arena);
    append_text(scope_within(scope, expansion), &value, code, location);
    host_spend(scope.macros->file, COST_OF_BYTE * (int64_t)value.text.length);
    traced_interpolate(out, &value, location);
}

static bool append_known(Scope scope, Traced *out, Lexemes code, Location location)
{
    HostFile *file = scope.macros->file;
    while (code.at + 2 < code.end && lexeme_is(code.at + 1, "::"))
        code.at += 2;
    const Lexeme *at = code.at;
    const RustMacro *macro = map_find(&scope.macros->by_name, key_with_text(0, at->text));
    bool is_call = lexeme_is(at + 1, "!") && lexeme_skip(at + 2) == code.end;
    int64_t number;
    if (at + 1 == code.end && at->kind == LEXEME_STRING) {
        Traced literal = traced_of_literal(out->text.arena, file->source, LANGUAGE_RUST, at);
        host_spend(file, COST_OF_BYTE * (int64_t)literal.text.length);
        traced_append(out, &literal);
    } else if (at + 1 == code.end && lexeme_integer(at, &number)) {
        traced_append_made(out, slice_of(string_format(file->arena, "%lld", (long long)number)),
                           location);
    } else if (at + 2 == code.end && lexeme_is(at, "$") && scope.expansion) {
        interpolate(scope, scope.expansion->caller, out,
                    expansion_find(scope.expansion, at[1].text), location);
    } else if (is_call && lexeme_is(at, "concat")) {
        LexemeRuns items = lexemes_split(file->arena, lexeme_inside(at + 2));
        VECTOR_EACH (const Lexemes, item, &items)
            append_text(scope_within(scope, scope.expansion), out, *item, location);
    } else if (is_call && lexeme_is(at, "stringify")) {
        append_spelling(scope, out, lexeme_inside(at + 2), location);
    } else if (is_call && macro) {
        Expansion expansion =
            macro_expand(scope.macros, macro, lexeme_inside(at + 2), scope.expansion);
        interpolate(scope, &expansion, out, expansion.rule ? expansion.rule->body : (Lexemes){0},
                    location);
    } else {
        return false;
    }
    return true;
}

// `direction` is the in, out or the like before the class of register.
static AsmOperand read_register(Scope scope, const Lexeme *direction, Location location, Site *site)
{
    Traced class = traced_create(scope.macros->file->arena);
    append_spelling(scope, &class, lexeme_inside(direction + 1), location);
    bool is_ptx = words_match("reg16 reg32 reg64", traced_slice(&class));
    if (traced_is_known(&class))
        site->machine = is_ptx ? MACHINE_NVIDIA : MACHINE_OTHER;
    else
        site->skipped = "the class of a register is known only to the compiler";
    AsmOperand operand = operand_of_bits(
        is_ptx ? (unsigned)strtoul(class.text.bytes + strlen("reg"), NULL, 10) : 0,
        slice_starts_with(direction->text, "in"), !lexeme_is(direction, "in"), location);
    operand.is_early_clobber = words_match("out inout", direction->text);
    return operand;
}

static void read_options(const HostFile *file, Lexemes options, Site *site)
{
    const Lexeme *pure = lexemes_find(options, "pure");
    if (pure) {
        site->is_pure = true;
        site->purity = lexeme_span(file->source, pure);
    }
    if (lexemes_find(options, "nomem") || lexemes_find(options, "readonly"))
        site->clobbers_memory = false;
    if (lexemes_find(options, "raw"))
        site->syntax = SYNTAX_PLAIN;
}

// Returns false if the item is a part of the template.
static bool read_operand(Scope scope, Lexemes item, Site *site)
{
    HostFile *file = scope.macros->file;
    bool is_named = lexeme_is(item.at + 1, "=") && item.at + 2 < item.end;
    const Lexeme *at = item.at + (is_named ? 2 : 0);
    NamedOperand named = {{.is_read = true, .location = host_locate(file, item)},
                          is_named ? string_format(file->arena, "{%.*s}", SLICE_ARGS(item.at->text))
                                   : string_format(file->arena, "{%u}", site->operands.count)};
    if (words_match("options clobber_abi", at->text) && at[1].reach) {
        read_options(file, lexeme_inside(at + 1), site);
        return true;
    }
    if (words_match("in out lateout inout inlateout", at->text) && at[1].reach > 1) {
        named.operand = read_register(scope, at, named.operand.location, site);
    } else if (lexeme_is(at, "const")) {
        named.operand.kind = ASM_CONSTANT;
        named.operand.is_known = at + 2 == item.end && lexeme_integer(at + 1, &named.operand.value);
    } else if (!words_match("sym label", at->text)) {
        // A metavariable or a repetition may stand for any number of operands.
        site->has_unknown_operands |= site->operands.count || (lexeme_is(at, "$") && at[1].reach);
        return site->operands.count;
    }
    VECTOR_PUSH(file->arena, &site->operands, named);
    return true;
}

static void read_statement(Scope scope, const Lexeme *function, const Lexeme *keyword,
                           const char *skipped)
{
    HostFile *file = scope.macros->file;
    Site site = site_create(file, function, keyword);
    site.syntax = SYNTAX_RUST;
    site.clobbers_memory = true;
    LexemeRuns items = lexemes_split(file->arena, lexeme_inside(keyword + 2));
    VECTOR_EACH (const Lexemes, item, &items) {
        if (lexemes_are_empty(*item) || read_operand(scope, *item, &site))
            continue;
        // Each string is a line.
        if (site.template.origins.count) {
            Origin origin = *VECTOR_LAST(&site.template.origins);
            origin.location.span.start =
                origin.is_indirect ? origin.location.span.start : origin.location.span.end;
            traced_add(&site.template, '\n', origin);
        }
        append_text(scope, &site.template, *item, (Location){0});
    }
    if (!keyword[2].reach || lexeme_is(keyword, "global_asm")) {
        bool is_ptx =
            strstr(site.template.text.bytes, ".entry") || strstr(site.template.text.bytes, ".func");
        site.machine = is_ptx ? MACHINE_NVIDIA : keyword[2].reach ? MACHINE_OTHER : MACHINE_UNKNOWN;
        site.template = traced_create(file->arena);
        skipped =
            keyword[2].reach ? "it stands outside any function" : "its parenthesis is not closed";
    }
    if (skipped)
        site.skipped = skipped;
    site_add(file, site);
}

static uint32_t count_turns(const Expansion *expansion)
{
    uint32_t turns = 1;
    VECTOR_EACH (const Capture, capture, &expansion->captures)
        turns = MAX(turns, capture->matches.count);
    return turns;
}

// Once for each use of the rule that holds it, and each turn of a repetition in that use.
static void read_in_macro(const RustMacros *macros, const RustMacro *macro, const Lexeme *keyword)
{
    uint32_t count = 0;
    VECTOR_EACH (const Lexeme *const, use, &macro->uses) {
        Expansion expansion = macro_expand(macros, macro, lexeme_inside(*use), NULL);
        if (!expansion.rule || keyword < expansion.rule->body.at ||
            keyword >= expansion.rule->body.end)
            continue;
        for (uint32_t turns = count_turns(&expansion); expansion.turn < turns; expansion.turn++) {
            bool is_excess = ++count > MOST_EXPANSIONS;
            read_statement((Scope){macros, &expansion, DEEPEST_MACRO}, macro->name, keyword,
                           is_excess ? "its macro is used in too many ways" : NULL);
            if (is_excess)
                return;
        }
    }
    if (!count)
        read_statement((Scope){macros, NULL, DEEPEST_MACRO}, macro->name, keyword, NULL);
}

void rust_read(HostFile *file)
{
    RustMacros macros = macros_read(file);
    const RustMacro *macro = NULL;
    // With its attributes, a function starts after the last item has ended.
    const Lexeme *function = file->lexemes.at;
    uint32_t next_macro = 0;
    for (const Lexeme *at = file->lexemes.at, *item = at; at < file->lexemes.end; at++) {
        if (next_macro < macros.all.count && macros.all.items[next_macro]->name == at)
            macro = macros.all.items[next_macro++];
        if (words_match("; }", at->text))
            item = at;
        if (lexeme_is(at, "fn"))
            function = item;
        if (!words_match("asm global_asm", at->text) || !lexeme_is(at + 1, "!") ||
            !words_match("( [ {", at[2].text))
            continue;
        if (macro && at < macro->end)
            read_in_macro(&macros, macro, at);
        else
            read_statement((Scope){&macros, NULL, DEEPEST_MACRO}, function, at, NULL);
    }
}
