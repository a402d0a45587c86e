// A preprocessed source, and what a light scan of its declarations shows: its functions, who calls
// whom, the simple variables and the asm statements. The scan never fails; it leaves unknown
// whatever would take a compiler to know.
#ifndef PTXTIDY_HOST_CUDA_UNIT_H
#define PTXTIDY_HOST_CUDA_UNIT_H

#include "base/map.h"
#include "diag/diagnostic.h"
#include "host/cuda/token.h"
#include "target/set.h"

enum { UNIT_PADDING = 8 };

// Among a unit's files, the source itself and the compiler's macros come before it.
enum { FIRST_HEADER = 2 };

typedef enum {
    CTYPE_UNKNOWN,
    CTYPE_BOOL,
    CTYPE_INTEGER,
    CTYPE_FLOAT,
    CTYPE_RECORD, // one that is known not to convert to a scalar
} CTypeKind;

typedef struct CScope CScope;

// `int *a[4]` is an integer of size 4 with an indirection of 2.
typedef struct {
    uint8_t kind; // CTypeKind
    uint8_t size;
    uint8_t indirection;
    bool is_unsigned;
    const Name *record;    // its name
    const CScope *members; // NULL for one of CUDA's own
} CType;

typedef struct {
    CType type;
    bool is_known;    // it is the integer `value`
    bool is_variable; // it is certainly no constant expression
    bool is_rvalue;   // it certainly cannot be assigned to
    int64_t value;
} CValue;

typedef enum {
    DECLARED_OPAQUE, // hides outer names, and is otherwise unknown
    DECLARED_VARIABLE,
    DECLARED_TYPE,
    DECLARED_NAMESPACE,
} CDeclarationKind;

typedef struct {
    uint8_t kind;    // CDeclarationKind
    bool is_shared;  // __shared__
    bool is_runtime; // it depends on the thread or on a kernel's arguments
    uint32_t token;  // its name
    const CScope *scope;
    CValue value; // of a type or namespace: only the type, or only its members
    TokenRange specifiers, initializer;
} CDeclaration;

struct CScope {
    const CScope *parent;
    uint32_t id; // is the parent's if its names count as the parent's too
    const Name *name;
    bool is_class, is_local;
    bool is_template; // or lies within one
    bool is_internal; // lies within an unnamed namespace
    bool is_opaque;   // may have members that were not seen, as from a base class
};

// How surely a statement is compiled when its function is.
typedef struct {
    bool is_conditional; // a condition that may be constant can remove it
    bool is_repeated;    // it lies in a loop that is certainly unrolled
} Presence;

typedef struct {
    uint32_t token; // the name, which a parenthesis or template arguments follow
    uint32_t open;  // that parenthesis
    const CScope *scope;
    Presence presence;
    bool is_device; // it is certainly device code
    bool is_host;   // and host code as well
} CCall;

// How a value bears on a __shared__ variable.
typedef enum {
    CADDRESS_UNKNOWN,
    CADDRESS_SHARED_OBJECT, // it is one, or part of one
    CADDRESS_GENERIC,       // it is a C++ pointer into one
    CADDRESS_OFFSET,        // which __cvta_generic_to_shared has converted
} CAddress;

typedef struct {
    TokenRange constraint; // literals
    TokenRange expression; // without its parentheses
    Slice letters;         // the constraint's text
    const Name *label;     // of [label] "r"(x), or NULL
    bool is_output;
    bool lacks_comma; // before it, which nvcc does not mind
    CValue value;

    // Known only in an instance.
    Slice text;      // of "C"
    uint8_t address; // CAddress
    uint32_t shared; // the name of the variable that the address lies in
} CAsmOperand;

// From its constraint to its closing parenthesis.
static inline TokenRange operand_tokens(const CAsmOperand *operand)
{
    return (TokenRange){operand->constraint.start, operand->expression.end + 1};
}

typedef struct {
    TokenRange literals;
    Slice text;
} CAsmClobber;

typedef struct {
    uint32_t keyword, open, close;
    const CScope *scope;
    Presence presence;
    bool is_volatile, is_goto;
    bool has_colon;
    bool is_device; // it is certainly device code
    TokenRange literals;
    Slice text; // of the template
    VECTOR(CAsmOperand) operands;
    VECTOR(CAsmClobber) clobbers;
    // What was expected at the token where reading stopped. NULL if it was read whole.
    const char *expected;
    uint32_t stopped_at;
    uint64_t instance_key; // differs with what an instance has added; 0 as it was written
} CAsm;

typedef struct {
    const Name *name; // NULL for an operator, and for braces that are no function's
    uint32_t name_token;
    uint32_t start;              // of the declaration, which its specifiers follow
    TokenRange parameters, body; // without their brackets
    const CScope *scope;         // that it is declared in
    bool is_kernel, is_device, is_host;
    bool is_template; // or a member of one
    bool is_inline;   // also if static, or a member defined in its class
    bool is_noinline;
    bool is_overloaded; // another function has its name
    bool has_asm;

    // Filled in by unit_scan_body().
    bool is_scanned;
    bool has_while;
    VECTOR(CAsm) statements;
    VECTOR(CCall) calls;
    VECTOR(CDeclaration *) variables; // parameters first
} CFunction;

typedef struct {
    Source *source;
    const char *real_path;
    bool is_read; // if not, it only gave macros
    bool is_system;
} UnitFile;

typedef struct {
    Arena *arena;
    const Names *names;
    TargetSet targets;       // those that see this code
    bool is_assumed;         // it takes a guess at some macro that nothing defines
    const char *assumptions; // those guesses, as "A=1 and B=2"; or NULL
    const char *excuse;      // why today's compiler never sees its errors; or NULL
    bool is_macro_bodies;    // it is only the asm statements of macros that nothing expands
    bool lacks_headers;      // other than the standard ones
    bool may_pack;           // it has a #pragma pack
    uint8_t long_size;       // the host's sizeof(long), or 0 if the host is not known
    VECTOR(UnitFile) files;
    const CToken *tokens; // UNIT_PADDING of WORD_END follow
    uint32_t token_count;
    TokenRange library; // after those, and padded too: the files of grammar/cuda

    uint32_t *lengths; // for each opening bracket: how far on its partner is. Otherwise 0
    VECTOR(uint32_t) asm_keywords; // their indexes
    VECTOR(CFunction *) functions; // that have a body, in order
    Map declarations;              // by scope and name
    Map functions_by_name;
    Map symbols; // the names that PTX may use: of functions, and of variables in device memory
    uint32_t scope_count;
} CUnit;

// Finds the functions. With `is_body` all of the unit is one device function.
void unit_scan(CUnit *unit, bool is_body);
// May be called again.
void unit_scan_body(CUnit *unit, CFunction *function);

// What `name` means in `scope`, at the token with index `use`. NULL if that is not known.
const CDeclaration *unit_lookup(const CUnit *unit, const CScope *scope, const Name *name,
                                uint32_t use);
// NULL unless it is certain which function is called.
CFunction *unit_callee(const CUnit *unit, const CCall *call);
// Whether the name occurs in a header that only gave macros, on a line where one of the words in
// `after` comes before it. Spaces separate those; NULL stands for any line.
bool unit_headers_mention(const CUnit *unit, const char *name, const char *after);

// The index of the bracket that closes the one at `at`. Any other token is its own partner.
static inline uint32_t unit_partner(const CUnit *unit, uint32_t at)
{
    return at + unit->lengths[at];
}

static inline bool unit_is_library(const CUnit *unit, uint32_t token)
{
    return token >= unit->library.start;
}

Source *unit_source(const CUnit *unit, const CToken *token);
// Of a token from a macro: the macro's name where it is used.
Location unit_locate(const CUnit *unit, const CToken *token);
// The first token's place, stretched to the last one's if that follows in the same file.
Location unit_locate_range(const CUnit *unit, TokenRange range);
// The tokens as they would be written.
const char *unit_spell(const CUnit *unit, Arena *arena, TokenRange range);

#endif
