// What the evaluator computes with. A *term* is the meaning of a name or an expression: a type, a
// value, a template, a set of functions or a namespace. Any part of one may be unknown, so that
// questions about terms have three answers.
#ifndef PTXTIDY_HOST_CUDA_EVAL_TERM_H
#define PTXTIDY_HOST_CUDA_EVAL_TERM_H

#include "host/cuda/eval/index.h"

typedef struct Env Env;
typedef struct Term Term;
typedef struct Type Type;

// In this order, so that MIN is "and" and MAX is "or".
typedef enum { NO, MAYBE, YES } Answer;

typedef struct {
    Term *items;
    uint32_t count, capacity;
    const Name **designators; // as in {.x = 1}, for each item; or NULL
    bool is_open;             // an unknown number of items is missing
} Terms;

typedef enum {
    TERM_UNKNOWN,
    TERM_INVALID, // C++ certainly refuses it, which takes a template out of the running
    TERM_TYPE,
    TERM_VALUE,
    TERM_PACK,
    TERM_TEMPLATE, // of a class, alias, variable or concept
    TERM_FUNCTIONS,
    TERM_NAMESPACE,
} TermKind;

struct Term {
    uint8_t kind;        // TermKind
    bool is_known : 1;   // the value is `number`
    bool is_runtime : 1; // it depends on the thread or on a kernel's arguments
    bool may_fold : 1;   // a test that does too, unless the compiler proves it to be `number`
    bool is_lvalue : 1;
    bool is_reference : 1; // it names one
    bool is_expansion : 1; // in a pattern: it stands for all the remaining items
    bool is_qualified : 1; // functions that are named with ::
    uint8_t address;       // CAddress
    uint32_t shared;       // with `address`: the name of the __shared__ variable
    const Type *type;      // NULL if it is unknown. A value's is never a reference
    int64_t number;
    TokenRange text;            // the string literals that a value points to
    const Terms *items;         // of a pack or a constant aggregate; the arguments after a function
    Decl *decl;                 // the first declaration of the name
    const Env *env;             // in which that stands
    struct Variable *variable;  // the local one that it names, or the part of one
    const struct Field *fields; // of an object: those that differ from what `is_runtime` says
};

typedef struct Field {
    Term value; // its `decl` and `env` say which field, and its `variable` what it refers to
    const struct Field *next;
} Field;

typedef VECTOR(struct Variable *) Variables;

typedef struct Variable {
    Term value;
    // That of which it is the field `value.decl`, or else another name. `value` has only the type.
    struct Variable *whole;
    const Variables *sources; // those that its initialiser names; may be NULL
    uint32_t item;            // in an execution: which of the items of `whole` it is, from 1
    bool is_constant;
    bool is_used;     // some code that stays names it
    bool has_escaped; // it may change behind the evaluator's back
} Variable;

typedef enum {
    TYPE_VOID,
    TYPE_SCALAR,
    TYPE_ENUM,
    TYPE_CLASS,
    TYPE_LAMBDA,
    TYPE_CONST,
    TYPE_VOLATILE,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_REFERENCE,
    TYPE_RVALUE_REFERENCE,
    TYPE_AUTO,
    TYPE_PARAMETER, // in a pattern: the template parameter `number` of `decl`, be it type or value
    TYPE_APPLICATION, // in a pattern: the template parameter `base` with arguments
} TypeKind;

// Equal types are one object.
struct Type {
    TypeKind kind;
    CType scalar;   // also of an enumeration
    int64_t number; // 1 for a second integer of its size, such as char beside signed char
    const Type *base;
    Decl *decl;
    const Env *env;  // around `decl`
    Terms arguments; // one for each template parameter; or an array's length
    bool is_vague;   // part of it is unknown, so that it may differ from itself
    bool is_pattern; // it has template parameters in it
    struct Class *definition;
};

// A chain of scopes, from the innermost outwards.
struct Env {
    const Env *parent;
    const Name *name; // a local name or template parameter...
    Variable *variable;
    bool is_pack;
    const Members *members; // ...or a namespace, a class or local declarations
    const Type *type;       // of that class
    bool has_packs;         // here or further out
};

typedef struct {
    Arena *arena;
    Map by_key;
} Types;

const Type *type_intern(Types *types, Type type);
const Type *type_scalar(Types *types, CType scalar);
// A pointer or reference to `base`, or `base` with a qualifier.
const Type *type_derive(Types *types, TypeKind kind, const Type *base);
const Type *type_unqualified(const Type *type);
const Type *type_unreferenced(const Type *type);
// As passing by value leaves it.
const Type *type_decay(Types *types, const Type *type);

// Empty, with room for just that many. Most lists are short, and all are kept to the end.
Terms terms_create(Arena *arena, uint32_t capacity);
Term term_integer(Types *types, CType scalar, int64_t number);
bool term_is_vague(const Term *term);
bool term_is_pattern(const Term *term);
uint64_t term_key(uint64_t key, const Term *term);
// With the items of a final pack in its place.
Terms terms_flatten(Arena *arena, Terms terms);
const char *term_spell(const CUnit *unit, const Term *term);

// The template arguments that a pattern has given so far.
typedef struct {
    Arena *arena;
    Decl *decl;
    Term *slots;
    bool *is_set;
    uint32_t given;  // so many were explicit
    bool is_lenient; // for a call, which may add a const
} Deduction;

Deduction deduction_create(Arena *arena, Decl *decl);
// Whether `actual` fits the pattern. With no deduction it only compares the two.
Answer term_match(const Term *pattern, const Term *actual, Deduction *deduction);
Answer type_match(const Type *pattern, const Type *actual, Deduction *deduction);
Answer terms_match(const Terms *patterns, const Terms *actuals, Deduction *deduction);

const Env *env_bind(Arena *arena, const Env *parent, const Name *name, Term term, bool is_pack);
const Env *env_enter(Arena *arena, const Env *parent, const Members *members, const Type *type);

static inline Term term_of_type(const Type *type)
{
    return (Term){.kind = type ? TERM_TYPE : TERM_UNKNOWN, .type = type};
}

static inline Term term_of_value(const Type *type)
{
    return (Term){.kind = TERM_VALUE, .type = type};
}

static inline bool term_is_braced_list(const Term *term)
{
    return term->kind == TERM_VALUE && term->items && !term->type;
}

static inline bool type_is(const Type *type, TypeKind kind)
{
    type = type_unqualified(type);
    return type && type->kind == kind;
}

static inline bool type_is_reference(const Type *type)
{
    return type && (type->kind == TYPE_REFERENCE || type->kind == TYPE_RVALUE_REFERENCE);
}

static inline bool type_is_const(const Type *type)
{
    return type &&
           (type->kind == TYPE_CONST || (type->kind == TYPE_ARRAY && type_is_const(type->base)));
}

static inline Answer answer_of(bool is_so)
{
    return is_so ? YES : NO;
}

#endif
