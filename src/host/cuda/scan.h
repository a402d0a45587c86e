// What the parts of the declaration scanner share. Rules that read tokens use it too.
#ifndef PTXTIDY_HOST_CUDA_SCAN_H
#define PTXTIDY_HOST_CUDA_SCAN_H

#include "host/cuda/unit.h"

// Deeper code is searched for asm, but its declarations are not read.
enum { DEEPEST_NESTING = 200 };

// Where a declaration stands decides what may follow its name.
typedef enum { SITE_MEMBER, SITE_PARAMETER, SITE_STATEMENT, SITE_CONDITION } Site;

typedef struct {
    CUnit *unit;
    const CScope *scope;
    CFunction *function; // NULL outside one
    Site site;
} DeclarationContext;

// What comes before the semicolon or brace of a declaration.
typedef struct {
    uint32_t start, end; // without its template headers
    uint32_t headers[2]; // the < of the first and the last of those
    uint32_t header_count;
    TokenRange constraint; // the requires-clause after them
    const CScope *scope;   // has its template parameters; the scanner sets it
    uint32_t keyword;      // namespace, class or enum, + 1; or 0
    uint32_t parameters;   // the parenthesis after a function's name, or 0
    bool has_colon;        // of base classes or of member initialisers
    bool has_arrow, is_operator, is_initialised;
} Head;

// The counts of the keywords that make up a type such as `unsigned long long`.
typedef struct {
    uint8_t of[WORD_VOID - WORD_BOOL + 1];
} TypeKeywords;

// What comes before the declarators of a declaration.
typedef struct {
    CType type;
    TokenRange range;
    bool has_type;
    bool is_certainly_type; // and not a name that might be a variable's
    bool is_auto, is_typedef, is_const, is_constexpr;
    bool is_shared, is_in_device_memory;
} Specifiers;

// The parts follow from the lowest up. Each calls only those before it.

// unit.c
CScope *scope_create(CUnit *unit, const CScope *parent);
// A name that is declared twice in one scope becomes opaque.
CDeclaration *scope_declare(CUnit *unit, const CScope *scope, uint32_t token,
                            CDeclarationKind kind);
CDeclaration *scope_find(const CUnit *unit, const CScope *scope, const Name *name);
// Past the `>` that closes the template arguments at `open`, or 0 if they are none.
uint32_t skip_angles(const CUnit *unit, uint32_t open, uint32_t end);
// The next comma that separates items, or `end`.
uint32_t find_comma(const CUnit *unit, uint32_t at, uint32_t end);
// The first token with that word outside any brackets, or else the end.
uint32_t find_word(const CUnit *unit, TokenRange range, uint8_t word);
// Of the declaration or expression at the start of `range`: its semicolon, or what follows it.
uint32_t find_statement_end(const CUnit *unit, TokenRange range);

// head.c
Head head_read(const CUnit *unit, TokenRange range);
// Whether the brace after it opens a function's body.
bool head_precedes_body(const CUnit *unit, const Head *head);
// The index of the name before a function's parameters, past any template arguments.
uint32_t head_function_name(const CUnit *unit, const Head *head);
// 0 if it has none.
uint32_t head_class_name(const CUnit *unit, const Head *head);
// What follows the body of a class.
TokenRange head_declarators(const CUnit *unit, const Head *head, uint32_t end);
bool head_is_inline_namespace(const CUnit *unit, const Head *head, uint32_t name);

// type.c
CType keywords_type(const CUnit *unit, const TypeKeywords *keywords);
Specifiers read_specifiers(const CUnit *unit, const CScope *scope, TokenRange range);
// Reads the stars and qualifiers before a name, and returns where they end.
uint32_t read_indirection(const CUnit *unit, uint32_t at, uint32_t end, CType *type);
// One of the standard library's or CUDA's, such as uint32_t or float4.
CType type_named(const CUnit *unit, const Name *name);
// Whether `range` is certainly a type, as in a cast.
bool read_type(const CUnit *unit, const CScope *scope, TokenRange range, CType *type);
// Of `.x` in one of CUDA's vector types.
CType type_of_component(const CUnit *unit, const Name *vector);

// declaration.c
// Declares the names in `range`, if it is a declaration.
void declare_all(DeclarationContext context, TokenRange range);
// For the names that follow the body of a class.
void declare_with_type(DeclarationContext context, CType type, bool is_typedef,
                       TokenRange declarators);
// They only hide outer names.
void declare_enumerators(CUnit *unit, const CScope *scope, TokenRange list);
// So do these. Returns what skip_angles() does.
uint32_t declare_template_parameters(CUnit *unit, const CScope *scope, uint32_t open, uint32_t end);
void declare_parameters(DeclarationContext context, TokenRange parameters);
// Whether it depends on the thread or a kernel's arguments, so that no constant part decides it.
bool is_runtime_expression(const CUnit *unit, const CScope *scope, TokenRange range);

// asm.c
// Returns false if the keyword does not begin a statement.
bool asm_read(CUnit *unit, const CScope *scope, uint32_t keyword, CAsm *statement);

// Past the token, or past the brackets that it opens.
static inline uint32_t skip_token(const CUnit *unit, uint32_t at)
{
    return unit_partner(unit, at) + 1;
}

static inline TokenRange inside(const CUnit *unit, uint32_t open)
{
    return (TokenRange){open + 1, MAX(unit_partner(unit, open), open + 1)};
}

#endif
