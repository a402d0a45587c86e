#include "asm/block.h"

#include <assert.h>

#include "asm/code.h"
#include "asm/module.h"
#include "asm/origin.h"

AsmUnit asm_unit_create(Arena *arena, Arena *findings_arena, TargetSet targets)
{
    return (AsmUnit){arena, targets, .found = {.arena = findings_arena}, .names = {.arena = arena}};
}

static bool lends(const AsmUnit *unit, const AsmStatement *user, const Name *name)
{
    const Name *own = name ? names_find(&unit->names, name_slice(name)) : NULL;
    const void *lender = own ? map_find(&unit->lenders, own->id) : NULL;
    // A lambda runs later than it stands, and a branch may go with another.
    return lender && (lender != user->block || user->is_conditional);
}

bool asm_unit_lends(const AsmUnit *unit, const AsmStatement *user, const Name *name)
{
    return lends(unit, user, name) || lends(unit, user, name->stem);
}

AsmBlock *asm_block_create(AsmUnit *unit, size_t size)
{
    assert(size >= sizeof(AsmBlock));
    AsmBlock *block = arena_allocate_zeroed(unit->arena, size);
    block->unit = unit;
    block->arena = arena_create_child(unit->arena);
    VECTOR_PUSH(unit->arena, &unit->blocks, block);
    return block;
}

AsmStatement *asm_block_add(AsmBlock *block, const AsmHost *host, size_t size)
{
    assert(size >= sizeof(AsmStatement));
    AsmStatement *statement = arena_allocate_zeroed(block->arena, size);
    *statement = (AsmStatement){host,
                                block->arena,
                                block,
                                block->statements.count,
                                .template = slice_of(""),
                                .ptx.text.arena = block->arena};
    VECTOR_PUSH(block->arena, &block->statements, statement);
    return statement;
}

typedef struct {
    const Name *name;
    int depth;
} OpenName;

// Finds the braces and names of one statement, which takes no more than the first word of each of
// its instructions.
typedef struct {
    AsmStatement *statement;
    const char *at;
    int depth; // of the block's braces; below 0 once it has closed another block's
    VECTOR(OpenName) in_scope;
} Scanner;

static uint32_t offset_of(const Scanner *scanner, const char *at)
{
    return (uint32_t)(at - scanner->statement->ptx.code);
}

static void declare(Scanner *scanner, const char *end, bool is_label)
{
    AsmStatement *statement = scanner->statement;
    Span span = {offset_of(scanner, scanner->at), offset_of(scanner, end)};
    const Name *name =
        names_intern(&statement->block->unit->names, (Slice){scanner->at, span.end - span.start});
    bool is_numbered = asm_is_numbered(statement, span);
    if (is_numbered)
        *map_slot(statement->arena, &statement->block->numbered_names, key_of_string(name->text)) =
            statement;
    VECTOR_PUSH(statement->arena, &scanner->in_scope, (OpenName){name, scanner->depth});
    VECTOR_PUSH(statement->arena, &statement->scoping.names,
                (AsmName){name, span, is_label, is_numbered, scanner->depth <= 0 && !is_numbered});
}

static void scan_brace(Scanner *scanner)
{
    AsmScoping *scoping = &scanner->statement->scoping;
    uint32_t offset = offset_of(scanner, scanner->at);
    bool opens = *scanner->at++ == '{';
    if (opens && !scoping->opened)
        scoping->open_brace = offset;
    if (opens || scoping->opened)
        scoping->opened += opens ? 1 : -1;
    else if (!scoping->closed++)
        scoping->closing_brace = offset;
    scanner->depth += opens ? 1 : -1;
    while (scanner->in_scope.count && VECTOR_LAST(&scanner->in_scope)->depth > scanner->depth)
        scanner->in_scope.count--;
}

// Stops after the semicolon or, if that is missing, at the brace that ends the scope.
static void scan_instruction(Scanner *scanner)
{
    const char *word = scanner->at + 1;
    bool declares =
        *scanner->at == '.' && space_find((Slice){word, (size_t)(code_skip_name(word) - word)});
    bool expects_name = declares;
    for (int vectors = 0; *scanner->at && *scanner->at != ';';) {
        char first = *scanner->at;
        if (first == '}' && !vectors && scanner->depth > 0)
            return;
        vectors += (first == '{') - (first == '}' && vectors);
        const char *end = declares ? code_skip_name(scanner->at + (first == '.')) : scanner->at;
        if (expects_name && end > scanner->at && first != '.' && !ascii_is_digit(first)) {
            declare(scanner, end, false);
            expects_name = false;
        }
        expects_name |= declares && first == ',' && !vectors;
        scanner->at = MAX(end, scanner->at + 1);
    }
    scanner->at += *scanner->at == ';';
}

// Returns the depth after the statement.
static int scan_statement(AsmStatement *statement, int depth)
{
    assert(statement->ptx.code);
    Scanner scanner = {statement, statement->ptx.code, depth};
    while (*(scanner.at += strspn(scanner.at, CODE_BLANKS))) {
        const char *end = code_skip_name(scanner.at);
        const char *next = end + strspn(end, " \t");
        if (*scanner.at == '{' || *scanner.at == '}') {
            scan_brace(&scanner);
        } else if (end > scanner.at && next[0] == ':' && next[1] != ':') {
            declare(&scanner, end, true);
            scanner.at = next + 1;
        } else {
            scan_instruction(&scanner);
        }
    }
    AsmBlock *block = statement->block;
    VECTOR_EACH (const OpenName, open, &scanner.in_scope) {
        void **lender = map_slot(block->unit->arena, &block->unit->lenders, open->name->id);
        *lender = *lender && *lender != block ? (void *)block->unit : block;
        block->bears_on_others = true;
    }
    return scanner.depth;
}

static void append_braces(Text *module, char brace, int count)
{
    for (int i = 0; i < count; i++)
        text_append_char(module, brace);
    text_append_char(module, '\n');
}

void asm_block_join(AsmBlock *block)
{
    assert(block->statements.count);
    int depth = 0, lowest = 0;
    VECTOR_EACH (AsmStatement *const, statement, &block->statements) {
        const AsmScoping *scoping = &(*statement)->scoping;
        int after = scan_statement(*statement, depth);
        lowest = MIN(lowest, depth - scoping->closed);
        depth = after;
        block->has_open_statement |= scoping->opened > 0;
        block->is_partial |= scoping->hides_names;
        block->bears_on_others |= scoping->opened || scoping->closed;
    }
    block->closed = -lowest;
    block->opened = depth - lowest;
    block->is_partial |= block->closed > 0;

    block->module = module_begin(block->arena);
    append_braces(&block->module, '{', block->closed);
    VECTOR_EACH (AsmStatement *const, statement, &block->statements) {
        (*statement)->start = (uint32_t)block->module.length;
        text_append(&block->module, text_slice(&(*statement)->ptx.text));
        text_append_char(&block->module, '\n');
        VECTOR_EACH (AsmName, name, &(*statement)->scoping.names)
            name->is_bare &= !block->closed;
    }
    append_braces(&block->module, '}', block->opened);
    module_end(&block->module);
}

// A library has thousands.
void asm_block_release(AsmBlock *block)
{
    if (block->bears_on_others)
        return;
    arena_destroy(block->arena);
    block->statements.count = 0;
}

AsmStatement *asm_block_statement_at(const AsmBlock *block, uint32_t offset)
{
    uint32_t started;
    BISECT(started, block->statements.count, i, block->statements.items[i]->start <= offset);
    return block->statements.items[started ? started - 1 : 0];
}

Span asm_span_within(const AsmStatement *statement, Span span)
{
    return (Span){MAX(span.start, statement->start) - statement->start,
                  MAX(span.end, statement->start) - statement->start};
}

Location asm_block_locate(const AsmBlock *block, Span span)
{
    AsmStatement *statement = asm_block_statement_at(block, span.start);
    return asm_locate(statement, asm_written(statement, asm_span_within(statement, span)));
}
