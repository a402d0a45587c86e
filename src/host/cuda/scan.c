// Scans namespaces and classes for their functions and simple declarations.
#include "host/cuda/scan.h"

typedef struct {
    CUnit *unit;
    uint32_t next_asm; // no asm keyword before this one is still ahead
    uint32_t depth;
} Scanner;

static bool scan_members(Scanner *scanner, const CScope *scope, TokenRange range);

// Matches the brackets and lists the asm keywords. A brace closes whatever other brackets are open,
// and they close nothing beyond a brace. One that stays open is its own partner, but a brace
// reaches to the end.
static void index_tokens(Scanner *scanner)
{
    CUnit *unit = scanner->unit;
    const CToken *tokens = unit->tokens;
    unit->lengths = ARENA_NEW_ARRAY(unit->arena, uint32_t, unit->library.end + UNIT_PADDING);
    VECTOR(uint32_t) open = {0};
    for (uint32_t i = 0; i < unit->library.end; i++) {
        uint8_t word = tokens[i].word;
        open.count = i == unit->token_count ? 0 : open.count;
        if (word == WORD_ASM && i < unit->token_count) {
            VECTOR_PUSH(unit->arena, &scanner->unit->asm_keywords, i);
        } else if (is_opening(&tokens[i])) {
            unit->lengths[i] = word == '{' ? unit->token_count - i : 0;
            VECTOR_PUSH(unit->arena, &open, i);
        } else if (word == ')' || word == ']' || word == '}') {
            uint8_t wanted = word == ')' ? '(' : word == ']' ? '[' : '{';
            while (word == '}' && open.count && tokens[*VECTOR_LAST(&open)].word != wanted)
                open.count--;
            if (open.count && tokens[*VECTOR_LAST(&open)].word == wanted) {
                uint32_t start = open.items[--open.count];
                unit->lengths[start] = i - start;
            }
        }
    }
}

// Must be asked in the order of the text.
static bool has_asm(Scanner *scanner, TokenRange range)
{
    for (; scanner->next_asm < scanner->unit->asm_keywords.count; scanner->next_asm++)
        if (scanner->unit->asm_keywords.items[scanner->next_asm] >= range.start)
            return scanner->unit->asm_keywords.items[scanner->next_asm] < range.end;
    return false;
}

static CFunction *add_function(Scanner *scanner, const CScope *scope, TokenRange body)
{
    CFunction *function = ARENA_NEW(scanner->unit->arena, CFunction);
    function->start = body.start;
    function->body = body;
    function->scope = scope;
    function->is_template = scope->is_template;
    function->is_inline = scope->is_internal || scope->is_class;
    function->has_asm = has_asm(scanner, body);
    VECTOR_PUSH(scanner->unit->arena, &scanner->unit->functions, function);
    return function;
}

// No asm is lost in code that is not understood, such as a lambda in an initialiser.
static void add_unparsed_code(Scanner *scanner, const CScope *scope, TokenRange range)
{
    if (!has_asm(scanner, range))
        return;
    CScope *unknown = scope_create(scanner->unit, scope);
    unknown->is_opaque = true;
    add_function(scanner, unknown, range);
}

static void name_function(CUnit *unit, CFunction *function, uint32_t name)
{
    function->name = unit->tokens[name].name;
    function->name_token = name;
    map_add(unit->arena, &unit->symbols, function->name->id);
    void **slot = map_slot(unit->arena, &unit->functions_by_name, function->name->id);
    if (*slot)
        function->is_overloaded = ((CFunction *)*slot)->is_overloaded = true;
    *slot = function;
    if (name >= 2 && unit->tokens[name - 1].word == WORD_SCOPE) {
        // A member, defined outside its class.
        CScope *home = scope_create(unit, function->scope);
        home->name = unit->tokens[name - 2].name;
        home->is_class = home->is_opaque = true;
        function->scope = home;
    }
}

static void scan_function(Scanner *scanner, const Head *head)
{
    CUnit *unit = scanner->unit;
    CFunction *function = add_function(scanner, head->scope, inside(unit, head->end));
    function->start = head->start;
    function->parameters = inside(unit, head->parameters);
    for (uint32_t at = head->start; at < head->end; at++) {
        uint8_t word = unit->tokens[at].word;
        function->is_kernel |= word == WORD_GLOBAL;
        function->is_device |= word == WORD_GLOBAL || word == WORD_DEVICE;
        function->is_host |= word == WORD_HOST;
        function->is_noinline |= word == WORD_NOINLINE;
        function->is_inline |= word == WORD_INLINE || word == WORD_STATIC || word == WORD_CONSTEXPR;
        function->is_template |= word == WORD_AUTO && at > head->parameters;
    }
    if (!head->is_operator)
        name_function(unit, function, head_function_name(unit, head));
}

static void scan_namespace(Scanner *scanner, const Head *head)
{
    CUnit *unit = scanner->unit;
    const CScope *scope = head->scope;
    for (uint32_t at = head->keyword; at < head->end; at = skip_token(unit, at)) {
        if (unit->tokens[at].word != WORD_IDENTIFIER)
            continue;
        CDeclaration *declaration = scope_find(unit, scope, unit->tokens[at].name);
        if (!declaration || declaration->kind != DECLARED_NAMESPACE ||
            declaration->value.type.members->is_internal != scope->is_internal) {
            CScope *members = scope_create(unit, scope);
            members->name = unit->tokens[at].name;
            if (head_is_inline_namespace(unit, head, at))
                members->id = scope->id;
            declaration = scope_declare(unit, scope, at, DECLARED_NAMESPACE);
            declaration->value.type.members = members;
        }
        scope = declaration->value.type.members;
    }
    if (scope == head->scope) {
        CScope *unnamed = scope_create(unit, scope);
        unnamed->id = scope->id;
        unnamed->is_internal = true;
        scope = unnamed;
    }
    scan_members(scanner, scope, inside(unit, head->end));
}

// Returns where the next declaration starts.
static uint32_t scan_class(Scanner *scanner, const Head *head, const CScope *scope, uint32_t end)
{
    CUnit *unit = scanner->unit;
    const CToken *tokens = unit->tokens;
    uint32_t name = head_class_name(unit, head);
    CScope *members = scope_create(unit, head->scope);
    members->name = name ? tokens[name].name : NULL;
    members->is_class = true;
    members->is_opaque = head->has_colon;
    if (!name && tokens[skip_token(unit, head->end)].word == ';')
        members->id = scope->id; // an anonymous union
    CDeclaration *declaration = name ? scope_declare(unit, scope, name, DECLARED_OPAQUE) : NULL;

    CType type = {0};
    if (tokens[head->keyword - 1].word == WORD_CLASS) {
        bool may_convert = scan_members(scanner, members, inside(unit, head->end));
        if (!members->is_template)
            type = (CType){.kind = may_convert || head->has_colon ? CTYPE_UNKNOWN : CTYPE_RECORD,
                           .record = members->name,
                           .members = members};
    } else if (tokens[head->keyword].word != WORD_CLASS) {
        declare_enumerators(unit, scope, inside(unit, head->end));
    }
    if (declaration && !members->is_template) {
        declaration->kind = DECLARED_TYPE;
        declaration->value.type = type;
    }
    TokenRange declarators = head_declarators(unit, head, end);
    if (tokens[declarators.end].word != ';')
        return declarators.start;
    declare_with_type((DeclarationContext){unit, scope, NULL, SITE_MEMBER}, type,
                      tokens[head->start].word == WORD_TYPEDEF, declarators);
    return declarators.end + 1;
}

// Scans what the brace after `head` opens, and returns where the next declaration starts.
static uint32_t scan_braces(Scanner *scanner, const Head *head, const CScope *scope, uint32_t end)
{
    CUnit *unit = scanner->unit;
    const CToken *before = &unit->tokens[head->end - (head->end > 0)];
    bool is_namespace = head->keyword && unit->tokens[head->keyword - 1].word == WORD_NAMESPACE;
    if (is_namespace)
        scan_namespace(scanner, head);
    else if (head_precedes_body(unit, head))
        scan_function(scanner, head);
    else if (head->keyword)
        return scan_class(scanner, head, scope, end);
    else if (before->word == WORD_STRING)
        scan_members(scanner, scope, inside(unit, head->end));
    else {
        declare_all((DeclarationContext){unit, scope, NULL, SITE_MEMBER},
                    (TokenRange){head->start, MIN(skip_token(unit, head->end), end)});
        add_unparsed_code(scanner, scope, inside(unit, head->end));
    }
    return skip_token(unit, head->end);
}

static bool has_asm_with_operands(CUnit *unit, TokenRange range)
{
    for (uint32_t at = range.start; at < range.end; at = skip_token(unit, at)) {
        CAsm statement = {0};
        if (unit->tokens[at].word == WORD_ASM && asm_read(unit, NULL, at, &statement) &&
            (statement.has_colon || statement.is_volatile))
            return true;
    }
    return false;
}

static void scan_declaration(Scanner *scanner, const Head *head, const CScope *scope)
{
    CUnit *unit = scanner->unit;
    TokenRange range = {head->start, head->end};
    if (head->parameters && !head->is_operator)
        map_add(unit->arena, &unit->symbols, unit->tokens[head_function_name(unit, head)].name->id);
    if (head->scope == scope)
        declare_all((DeclarationContext){unit, scope, NULL, SITE_MEMBER}, range);
    // Otherwise it is a symbol's label, or file-scope asm, which nvcc leaves out of the PTX. Only a
    // function may hold a statement with operands, so there the file is meant to be included in
    // one.
    if (head->is_initialised || (has_asm(scanner, range) && has_asm_with_operands(unit, range)))
        add_unparsed_code(scanner, scope, range);
}

static const CScope *enter_templates(CUnit *unit, const CScope *scope, const Head *head,
                                     uint32_t end)
{
    for (uint32_t i = 0; i < head->header_count; i++) {
        CScope *parameters = scope_create(unit, scope);
        parameters->is_template = true;
        parameters->is_opaque =
            !declare_template_parameters(unit, parameters, head->headers[i], end);
        scope = parameters;
    }
    return scope;
}

// Returns whether there is an operator among the members.
static bool scan_members(Scanner *scanner, const CScope *scope, TokenRange range)
{
    if (scanner->depth >= DEEPEST_NESTING) {
        add_unparsed_code(scanner, scope, range);
        return true;
    }
    bool has_operator = false;
    scanner->depth++;
    while (range.start < range.end) {
        Head head = head_read(scanner->unit, range);
        head.scope = enter_templates(scanner->unit, scope, &head, range.end);
        has_operator |= head.is_operator;
        if (head.end < range.end && scanner->unit->tokens[head.end].word == '{') {
            range.start = scan_braces(scanner, &head, scope, range.end);
        } else {
            scan_declaration(scanner, &head, scope);
            range.start = head.end + 1;
        }
    }
    scanner->depth--;
    return has_operator;
}

// Each statement stands for a function, since its neighbours need not be compiled with it.
static void scan_macro_bodies(Scanner *scanner, const CScope *global)
{
    for (uint32_t i = 0; i < scanner->unit->asm_keywords.count; i++) {
        const uint32_t *keyword = &scanner->unit->asm_keywords.items[i];
        uint32_t end =
            i + 1 < scanner->unit->asm_keywords.count ? keyword[1] : scanner->unit->token_count;
        add_function(scanner, global, (TokenRange){*keyword, end})->is_device = true;
    }
}

void unit_scan(CUnit *unit, bool is_body)
{
    Scanner scanner = {.unit = unit};
    index_tokens(&scanner);
    TokenRange all = {0, unit->token_count};
    const CScope *global = scope_create(unit, NULL);
    if (unit->is_macro_bodies)
        scan_macro_bodies(&scanner, global);
    else if (is_body)
        add_function(&scanner, global, all)->is_device = true;
    else
        scan_members(&scanner, global, all);
}
