// Builds the index of declarations. Like the scanner it judges by shape, and knows no names.
#include "host/cuda/eval/index.h"

static void index_range(Index *index, Members *members, TokenRange range);

static Decl *new_decl(const Index *index, Decl draft, DeclKind kind, uint32_t token)
{
    draft.kind = kind;
    draft.token = token;
    draft.name = index->unit->tokens[token].name;
    return arena_copy(index->unit->arena, &draft, sizeof draft);
}

static void append(Decl **chain, Decl *decl)
{
    while (*chain)
        chain = &(*chain)->next;
    *chain = decl;
}

// Where the headers that the library stands in for are read, they count.
static bool supersedes(const Index *index, const Decl *decl, const Decl *first)
{
    uint32_t library = index->unit->library.start;
    return first->token >= library && decl->token < library && !decl->has_arguments &&
           (decl->has_body || decl->kind != DECL_CLASS);
}

// The first declaration of a name stays at the head of its chain, and the order of the rest is of
// no account.
static Decl *declare(const Index *index, Members *members, Decl *decl)
{
    Decl **first = (Decl **)map_slot(index->unit->arena, &members->names, decl->name->id);
    decl->home = members;
    if (*first && !supersedes(index, decl, *first)) {
        decl->next = (*first)->next;
        (*first)->next = decl;
    } else {
        LIST_EACH (Decl, replaced, *first)
            replaced->is_superseded = true;
        *first = decl;
    }
    members->has_families |=
        unit_is_library(index->unit, decl->token) && slice_ends_with(name_slice(decl->name), "_");
    return decl;
}

Decl *index_find(const Index *index, const Members *members, const Name *name)
{
    Decl *decl = members_find(members, name);
    for (uint32_t length = name->length; !decl && members->has_families && length > 2; length--) {
        const Name *start = name->text[length - 1] == '_'
                                ? names_find(index->unit->names, (Slice){name->text, length})
                                : NULL;
        decl = start ? members_find(members, start) : NULL;
        decl = decl && unit_is_library(index->unit, decl->token) ? decl : NULL;
    }
    return decl;
}

static void read_keywords(const CUnit *unit, Decl *decl, TokenRange range)
{
    for (uint32_t at = range.start; at < range.end; at = skip_token(unit, at)) {
        const CToken *token = &unit->tokens[at];
        decl->is_typedef |= token->word == WORD_TYPEDEF;
        decl->is_static |= token->word == WORD_STATIC;
        decl->is_constexpr |= token->word == WORD_CONSTEXPR;
        decl->is_inline |= token->word == WORD_INLINE || token->word == WORD_CONSTEXPR;
        decl->is_kernel |= token->word == WORD_GLOBAL;
        decl->is_device |= token->word == WORD_DEVICE;
        decl->is_explicit |=
            token->word == WORD_QUALIFIER && token[1].word != '(' && token_is(token, "explicit");
        decl->is_virtual |= token->word == WORD_QUALIFIER && token_is(token, "virtual");
    }
}

static void read_arguments(const CUnit *unit, Decl *decl, uint32_t open, uint32_t end)
{
    uint32_t after;
    decl->has_arguments = open < end && unit->tokens[open].word == '<' &&
                          angles_read(unit, open, end, &decl->arguments, &after);
}

static Members *find_namespace(const Index *index, const Members *from, TokenRange name)
{
    const CToken *tokens = index->unit->tokens;
    const Decl *decl = NULL;
    if (range_is_empty(name))
        return NULL;
    if (tokens[name.start].word == WORD_SCOPE)
        from = index->global, name.start++;
    for (; from && !decl; from = from->parent) {
        decl = members_find(from, tokens[name.start].name);
        VECTOR_EACH (const UsingDirective, directive, &from->directives)
            decl = decl ? decl : members_find(directive->members, tokens[name.start].name);
    }
    for (uint32_t at = name.start + 2; decl && decl->kind == DECL_NAMESPACE && at < name.end;
         at += 2)
        decl = members_find(decl->members, tokens[at].name);
    return decl && decl->kind == DECL_NAMESPACE ? decl->members : NULL;
}

// The plain names before the :: that precedes the name.
static TokenRange qualifier_of(const CUnit *unit, uint32_t name)
{
    uint32_t first = name;
    while (first >= 2 && unit->tokens[first - 1].word == WORD_SCOPE &&
           unit->tokens[first - 2].word == WORD_IDENTIFIER)
        first -= 2;
    return (TokenRange){first, name - 1};
}

// The names of an inline or unnamed namespace count as those of the one around it.
static void index_namespace(Index *index, Members *members, const Head *head)
{
    const CUnit *unit = index->unit;
    Members *inner = members;
    bool has_name = false;
    for (uint32_t at = head->keyword; at < head->end; at = skip_token(unit, at)) {
        if (unit->tokens[at].word != WORD_IDENTIFIER)
            continue;
        has_name = true;
        Decl *decl = members_find(inner, unit->tokens[at].name);
        if (!decl || decl->kind != DECL_NAMESPACE) {
            decl = declare(index, inner, new_decl(index, (Decl){0}, DECL_NAMESPACE, at));
            decl->members = inner;
            if (!head_is_inline_namespace(unit, head, at)) {
                decl->members = ARENA_NEW(unit->arena, Members);
                *decl->members = (Members){.parent = inner, .is_namespace = true};
            }
        }
        inner = decl->members;
    }
    bool was_internal = inner->is_internal;
    inner->is_internal = members->is_internal || !has_name;
    index_range(index, inner, inside(unit, head->end));
    inner->is_internal = was_internal;
}

static void index_using(Index *index, Members *members, Decl draft, TokenRange range)
{
    const CUnit *unit = index->unit;
    const CToken *tokens = &unit->tokens[range.start];
    uint32_t equals = find_word(unit, range, '=');
    if (tokens[1].word == WORD_NAMESPACE) {
        Members *used = find_namespace(index, members, (TokenRange){range.start + 2, range.end});
        if (used)
            VECTOR_PUSH(unit->arena, &members->directives, (UsingDirective){used, range.start});
        return;
    }
    draft.value = (TokenRange){equals < range.end ? equals + 1 : range.start + 1, range.end};
    Decl *decl =
        new_decl(index, draft, DECL_ALIAS, equals < range.end ? range.start + 1 : range.end - 1);
    Members *named =
        tokens->word == WORD_NAMESPACE ? find_namespace(index, members, draft.value) : NULL;
    if (named) {
        decl->kind = DECL_NAMESPACE;
        decl->members = named;
    }
    bool inherits_constructors = !members->is_namespace && equals == range.end &&
                                 decl->name == unit->tokens[range.end - 3].name;
    if (inherits_constructors)
        append(&members->constructors, decl);
    else
        declare(index, members, decl);
}

static void index_variable(Index *index, Members *members, Decl draft, TokenRange range)
{
    const CUnit *unit = index->unit;
    const CToken *tokens = unit->tokens;
    uint32_t name = 0, at = range.start;
    for (; at < range.end && !strchr("={:", tokens[at].word); at = skip_item(unit, at, range.end))
        if (tokens[at].word == WORD_IDENTIFIER)
            name = at;
    if (!name || (name && tokens[name - 1].word == WORD_SCOPE)) {
        members->has_unknown_layout |= !draft.is_static && !draft.is_typedef;
        return;
    }
    draft.declarator = (TokenRange){range.start, MIN(at, range.end)};
    draft.is_braced = at < range.end && tokens[at].word == '{';
    if (at < range.end && tokens[at].word != ':')
        draft.value = (TokenRange){at + !draft.is_braced, range.end};
    read_arguments(unit, &draft, name + 1, range.end);
    Decl *decl = declare(index, members, new_decl(index, draft, DECL_VARIABLE, name));
    if (members->is_namespace || draft.is_static || draft.is_typedef)
        return;
    VECTOR_PUSH(unit->arena, &members->fields, decl);
    VECTOR_PUSH(unit->arena, &members->parts, decl);
    members->has_unknown_layout |= at < range.end && tokens[at].word == ':';
}

static void index_variables(Index *index, Members *members, Decl draft, TokenRange range)
{
    for (uint32_t at = range.start, comma; at < range.end; at = comma + 1) {
        comma = find_comma(index->unit, at, range.end);
        index_variable(index, members, draft, (TokenRange){at, comma});
    }
}

// The specifiers end where the stars before the first name begin.
static void index_simple(Index *index, Members *members, Decl draft, TokenRange range)
{
    const CUnit *unit = index->unit;
    const CToken *tokens = unit->tokens;
    uint32_t start = range.start;
    for (uint32_t at = range.start; at < range.end && !strchr("={:,", tokens[at].word);
         at = skip_item(unit, at, range.end)) {
        bool is_star =
            tokens[at].word == '*' || tokens[at].word == '&' || tokens[at].word == WORD_AND;
        if (is_star || tokens[at].word == WORD_IDENTIFIER)
            start = at;
        if (is_star)
            break;
    }
    draft.specifiers = (TokenRange){range.start, start};
    read_keywords(unit, &draft, draft.specifiers);
    if (start > range.start && token_is(&tokens[start - 1], "concept")) {
        draft.value = (TokenRange){start + 2, range.end};
        declare(index, members, new_decl(index, draft, DECL_CONCEPT, start));
    } else if (start > range.start) {
        index_variables(index, members, draft, (TokenRange){start, range.end});
    }
}

bool index_may_launch(const Index *index, const Decl *decl)
{
    const CToken *tokens = index->unit->tokens;
    for (uint32_t at = decl->body.start; at < decl->body.end; at++)
        if (tokens[at].word == WORD_SHIFT_LEFT && tokens[at + 1].word == '<')
            return true;
    return decl->token < index->unit->token_count && !tokens[decl->token].file;
}

static bool is_launcher(const Index *index, const Decl *decl)
{
    return decl->kind == DECL_CLASS && !decl->is_template && decl->home->is_namespace &&
           index_may_launch(index, decl);
}

Members *index_members(Index *index, Decl *decl)
{
    const CUnit *unit = index->unit;
    if (decl->members)
        return decl->members;
    decl->members = ARENA_NEW(unit->arena, Members);
    decl->members->class_name = decl->name;
    decl->members->launcher = is_launcher(index, decl) ? decl : NULL;
    if (decl->kind == DECL_CLASS) {
        index_range(index, decl->members, decl->body);
        return decl->members;
    }
    Decl *previous = NULL;
    for (uint32_t at = decl->body.start, comma; at < decl->body.end; at = comma + 1) {
        comma = find_comma(unit, at, decl->body.end);
        Decl draft = {.owner = decl, .previous = previous};
        draft.value = (TokenRange){find_word(unit, (TokenRange){at, comma}, '=') + 1, comma};
        previous = declare(index, decl->members, new_decl(index, draft, DECL_ENUMERATOR, at));
        if (!decl->is_scoped)
            declare(index, decl->home, new_decl(index, draft, DECL_ENUMERATOR, at));
    }
    return decl->members;
}

static void note_definition(const Index *index, Members *members, Decl *decl)
{
    if (decl->has_body && decl->kind != DECL_ENUM)
        VECTOR_PUSH(index->unit->arena,
                    &(members->is_namespace ? index->global : members)->definitions, decl);
}

// Returns where the next declaration starts.
static uint32_t index_class(Index *index, Members *members, Decl draft, const Head *head,
                            uint32_t end)
{
    const CUnit *unit = index->unit;
    const CToken *tokens = unit->tokens;
    bool is_enum = tokens[head->keyword - 1].word == WORD_ENUM;
    uint32_t name = head_class_name(unit, head);
    uint32_t colon = find_word(unit, (TokenRange){head->keyword, head->end}, ':');
    draft.is_scoped = is_enum && tokens[head->keyword].word == WORD_CLASS;
    draft.is_union = token_is(&tokens[head->keyword - 1], "union");
    draft.specifiers = (TokenRange){head->keyword, name ? name : colon};
    draft.value = (TokenRange){colon + 1, head->end};
    draft.has_body = tokens[head->end].word == '{';
    draft.body = inside(unit, head->end);
    if (name)
        read_arguments(unit, &draft, name + 1, head->end);
    Decl *decl =
        new_decl(index, draft, is_enum ? DECL_ENUM : DECL_CLASS, name ? name : head->keyword - 1);
    decl->home = members;
    if (name && tokens[name - 1].word == WORD_SCOPE) {
        // As in `template <> struct traits::size<int>`, which adds to another namespace.
        Members *home = find_namespace(index, members, qualifier_of(unit, name));
        if (home)
            declare(index, home, decl)->home = members;
        else
            map_add(unit->arena, &index->outside_classes, decl->name->id);
    } else if (name) {
        declare(index, members, decl);
    }
    if (!draft.has_body)
        return head->end + 1;
    note_definition(index, members, decl);
    if (is_enum || (name && is_launcher(index, decl)))
        index_members(index, decl);
    TokenRange declarators = head_declarators(unit, head, end);
    if (tokens[declarators.end].word != ';')
        return declarators.start;
    if (!name && !is_enum && range_is_empty(declarators) && index->depth < DEEPEST_NESTING) {
        uint32_t parts = members->parts.count;
        index_range(index, members, decl->body);
        members->parts.count = parts;
        VECTOR_PUSH(unit->arena, &members->parts, decl);
        members->has_anonymous_part = true;
    }
    Decl variable = {.owner = decl};
    read_keywords(unit, &variable, (TokenRange){head->start, head->keyword});
    index_variables(index, members, variable, declarators);
    return declarators.end + 1;
}

static bool head_is_friend(const CUnit *unit, const Head *head)
{
    for (uint32_t at = head->start; at < head->end; at = skip_token(unit, at))
        if (unit->tokens[at].word == WORD_QUALIFIER && token_is(&unit->tokens[at], "friend"))
            return true;
    return false;
}

// As `struct S;` does, and not `struct S s;`.
static bool head_only_names_class(const CUnit *unit, const Head *head)
{
    uint32_t name = head_class_name(unit, head);
    return name && !head->is_initialised && unit->tokens[head->start].word != WORD_TYPEDEF &&
           (unit->tokens[name - 1].word == WORD_CLASS || unit->tokens[name - 1].word == ')');
}

// Returns whether an earlier declaration stands for it.
static bool completes_prototype(const Index *index, const Members *members, Decl *function)
{
    LIST_EACH (Decl, earlier, members_find(members, function->name)) {
        if (earlier->kind != DECL_FUNCTION || supersedes(index, function, earlier) ||
            (earlier->has_body && function->has_body) ||
            (function->has_body && earlier->definition) ||
            index_signature(index, earlier) != index_signature(index, function))
            continue;
        if (function->has_body)
            earlier->definition = function;
        earlier->is_constexpr |= function->is_constexpr;
        return true;
    }
    return false;
}

static void link_function(Index *index, Map *functions, Decl *function)
{
    void **first = map_slot(index->unit->arena, functions, function->name->id);
    function->next_function = *first;
    *first = function;
}

static uint32_t find_class_name(const CUnit *unit, const Head *head, uint32_t name)
{
    uint32_t owner = head->start;
    for (uint32_t at = head->start; at < name; at = skip_item(unit, at, name))
        if (unit->tokens[at].word == WORD_IDENTIFIER)
            owner = at;
    return owner;
}

static void note_root(Index *index, const Members *members, Decl *function)
{
    bool is_internal =
        function->is_static || function->is_inline || members->is_internal || members->launcher;
    bool is_generic = !range_is_empty(function->header) || !range_is_empty(function->class_header);
    index->has_template_kernel |= function->is_kernel && is_generic;
    function->is_internal = is_internal && !function->is_instantiation;
    if ((members->is_namespace || members->launcher) && !is_generic &&
        (function->is_instantiation || function->has_body))
        VECTOR_PUSH(index->unit->arena, &index->roots, function);
}

static void index_outside_member(Index *index, Decl *function, const Head *head, uint32_t name)
{
    const CToken *tokens = index->unit->tokens;
    function->class_name = tokens[find_class_name(index->unit, head, name)].name;
    function->qualifier = qualifier_of(index->unit, name);
    if (head->header_count < 2 && tokens[name - 2].word != WORD_IDENTIFIER) {
        function->class_header = function->header;
        function->header = (TokenRange){0};
        function->is_template = false;
    }
    link_function(index, &index->outside_members, function);
    if (!range_is_empty(function->qualifier) && !function->is_instantiation)
        note_root(index, function->home, function);
}

static void index_function(Index *index, Members *members, Decl draft, const Head *head)
{
    const CUnit *unit = index->unit;
    const CToken *tokens = unit->tokens;
    uint32_t start = head->is_operator
                         ? find_word(unit, (TokenRange){head->start, head->end}, WORD_OPERATOR)
                         : head_function_name(unit, head);
    bool converts = head->is_operator &&
                    (tokens[start + 1].flags & TOKEN_NAME || tokens[start + 1].word == WORD_SCOPE);
    draft.specifiers =
        converts ? (TokenRange){start + 1, head->parameters} : (TokenRange){head->start, start};
    draft.parameters = inside(unit, head->parameters);
    draft.tail = (TokenRange){skip_token(unit, head->parameters), head->end};
    draft.has_body = tokens[head->end].word == '{';
    draft.body = inside(unit, head->end);
    draft.is_instantiation = tokens[head->start].word == WORD_TEMPLATE;
    read_keywords(unit, &draft, (TokenRange){head->start, start});
    if (!head->is_operator)
        read_arguments(unit, &draft, start + 1, head->parameters);
    Decl *function =
        new_decl(index, draft, DECL_FUNCTION, start + (head->is_operator && !converts));
    function->home = members;
    members->has_unknown_layout |= function->is_virtual;
    if (start && tokens[start - 1].word == WORD_SCOPE) {
        Members *home = find_namespace(index, members, qualifier_of(unit, start));
        if (!home) {
            index_outside_member(index, function, head, start);
            return;
        }
        function->home = members = home;
    }
    note_root(index, members, function);
    note_definition(index, members, function);
    if (function->name == members->class_name && tokens[start - 1].word == '~')
        members->destructor = function;
    else if (function->name == members->class_name)
        append(&members->constructors, function);
    else if (head_is_friend(unit, head) ||
             (!function->is_instantiation && !completes_prototype(index, members, function) &&
              declare(index, members, function)->home->is_namespace))
        link_function(index, &index->functions, function);
}

static uint32_t index_declaration(Index *index, Members *members, TokenRange range)
{
    const CUnit *unit = index->unit;
    const CToken *tokens = unit->tokens;
    Head head = head_read(unit, range);
    Decl draft = {.is_template = head.header_count > 0, .constraint = head.constraint};
    uint32_t after;
    if (head.header_count)
        angles_read(unit, head.headers[head.header_count - 1], range.end, &draft.header, &after);
    if (head.header_count > 1)
        angles_read(unit, head.headers[0], range.end, &draft.class_header, &after);
    TokenRange all = {head.start, head.end};
    uint8_t first = tokens[head.start].word;
    bool has_braces = head.end < range.end && tokens[head.end].word == '{';
    bool is_namespace = head.keyword && tokens[head.keyword - 1].word == WORD_NAMESPACE;
    uint32_t next = has_braces ? skip_token(unit, head.end) : head.end + 1;
    if (range_is_empty(all) || first == WORD_RESERVED || first == WORD_ASM)
        return next;
    if (has_braces && is_namespace)
        index_namespace(index, members, &head);
    else if (first == WORD_USING || is_namespace)
        index_using(index, members, draft, all);
    else if (head.parameters && first != WORD_TYPEDEF &&
             (!has_braces || head_precedes_body(unit, &head)))
        index_function(index, members, draft, &head);
    else if (head_is_friend(unit, &head) || first == WORD_TEMPLATE)
        return next;
    else if (head.keyword && (has_braces || head.has_colon || head_only_names_class(unit, &head)))
        return index_class(index, members, draft, &head, range.end);
    else if (has_braces && tokens[head.end - 1].word == WORD_STRING)
        index_range(index, members, inside(unit, head.end));
    else {
        if (has_braces)
            all.end = find_word(unit, (TokenRange){head.end, range.end}, ';');
        index_simple(index, members, draft, all);
        return all.end + 1;
    }
    return next;
}

static void index_range(Index *index, Members *members, TokenRange range)
{
    index->depth++;
    while (range.start < range.end && index->depth < DEEPEST_NESTING)
        range.start = index_declaration(index, members, range);
    index->depth--;
}

uint32_t index_local(Index *index, Members *members, TokenRange range)
{
    return index_declaration(index, members, range);
}

Index index_unit(CUnit *unit)
{
    Index index = {unit, ARENA_NEW(unit->arena, Members)};
    index.global->is_namespace = true;
    index_range(&index, index.global, unit->library);
    index.roots.count = 0;
    index_range(&index, index.global, (TokenRange){0, unit->token_count});
    return index;
}
