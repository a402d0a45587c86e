// The declarations of a unit by name, for the evaluator. A declaration is only cut into ranges of
// tokens here, since what those mean depends on the template arguments. The members of a class are
// indexed when they are first needed.
#ifndef PTXTIDY_HOST_CUDA_EVAL_INDEX_H
#define PTXTIDY_HOST_CUDA_EVAL_INDEX_H

#include "host/cuda/scan.h"

typedef struct Decl Decl;
typedef struct Members Members;

// Of a template or of a function.
typedef struct {
    const Name *name;   // may be NULL
    TokenRange tokens;  // without the default
    TokenRange initial; // the default
    bool is_pack;
} Formal;

typedef VECTOR(Formal) Formals;

typedef enum {
    DECL_UNKNOWN,
    DECL_NAMESPACE,
    DECL_CLASS,
    DECL_ENUM,
    DECL_ENUMERATOR,
    DECL_ALIAS, // `value` is a type, or the name that a using-declaration brings in
    DECL_CONCEPT,
    DECL_VARIABLE, // or a typedef
    DECL_FUNCTION,
} DeclKind;

struct Decl {
    DeclKind kind;
    const Name *name; // of an operator: its first token. Of a conversion: the keyword
    uint32_t token;
    Members *home;
    Decl *next;          // of that name in `home`
    Decl *next_function; // of that name in any namespace

    TokenRange header;     // the template's parameters
    TokenRange constraint; // the requires-clause after those
    TokenRange arguments;  // of a specialisation
    TokenRange specifiers; // all that precedes the name or the declarator
    TokenRange declarator;
    TokenRange value;      // the initialiser, the aliased type or the base classes
    TokenRange parameters; // of a function
    TokenRange tail;       // between those and the body
    TokenRange body;
    bool is_template, has_arguments, has_body, is_braced;
    bool is_typedef, is_static, is_constexpr, is_inline, is_kernel, is_device, is_scoped, is_union;
    bool is_virtual, is_instantiation, is_internal, is_explicit;
    bool is_superseded; // it is the library's, and the unit has the real one

    // Of a member that is defined outside its class.
    const Name *class_name;
    TokenRange class_header;
    TokenRange qualifier; // which names the class, unless that has template arguments

    Decl *owner;      // of an enumerator: its enumeration. Of a variable: a type defined with it
    Decl *previous;   // the enumerator before it
    Decl *definition; // of a function that is only declared here

    uint32_t open_walks; // of the function's body

    // Filled in at the first need.
    Members *members;
    Formals template_formals, formals;
    uint32_t tested_formals; // a bit for each that a condition in the body names
    bool has_formals, has_tested_formals;
};

typedef struct {
    const Members *members;
    uint32_t token;
} UsingDirective;

struct Members {
    const Members *parent; // of a namespace
    const struct Env *env; // likewise; the evaluator sets it
    const Name *class_name;
    const Decl *launcher; // the class, if its functions are roots
    bool is_namespace, is_internal;
    Map names;
    VECTOR(UsingDirective) directives;
    VECTOR(Decl *) fields; // with those of its anonymous unions and structs
    VECTOR(Decl *) parts;  // with those unions and structs in the place of their fields
    VECTOR(Decl *)
    definitions; // its functions and classes; for all namespaces, the global one has them
    Decl *constructors;
    Decl *destructor;
    bool has_families; // library functions whose names end in _
    bool has_unknown_layout;
    bool has_anonymous_part;
};

typedef struct {
    CUnit *unit;
    Members *global;
    Map functions;        // those of namespaces, by name
    Map outside_members;  // likewise
    Map outside_classes;  // the names of member classes that are defined outside their class
    VECTOR(Decl *) roots; // the functions that are no templates, and are in none
    bool has_template_kernel;
    uint32_t depth;
} Index;

// Indexes the library and then the unit.
Index index_unit(CUnit *unit);
// Whether a function or class is worth a search for kernels though nothing uses it: it launches
// one, or stands in the source itself.
bool index_may_launch(const Index *index, const Decl *decl);
// Of a class or an enumeration.
Members *index_members(Index *index, Decl *decl);
// The first declaration of the name, or else the library's function that stands for its family.
Decl *index_find(const Index *index, const Members *members, const Name *name);
// For a declaration of a type within a function. Returns where the next statement starts.
uint32_t index_local(Index *index, Members *members, TokenRange range);
// Fills in both lists of parameters.
void index_formals(const Index *index, Decl *decl);
// Whether an if or a switch of the function names its parameter with that index.
bool index_tests_formal(const Index *index, Decl *function, uint32_t formal);
Formals index_split_formals(const Index *index, TokenRange list);
// Equal for the declarations of one function, if they spell its types alike.
uint64_t index_signature(const Index *index, Decl *function);

// What the angle brackets at `open` hold, and in `*after` their end; or false if they are none.
bool angles_read(const CUnit *unit, uint32_t open, uint32_t end, TokenRange *inside,
                 uint32_t *after);

// How many items the commas in `list` separate.
uint32_t count_items(const CUnit *unit, TokenRange list);

// Past a token, brackets or template arguments.
uint32_t skip_item(const CUnit *unit, uint32_t at, uint32_t end);

static inline Decl *members_find(const Members *members, const Name *name)
{
    return map_find(&members->names, name->id);
}

static inline bool token_is(const CToken *token, const char *spelling)
{
    return string_equals(token->name->text, spelling);
}

static inline bool range_is_empty(TokenRange range)
{
    return range.start >= range.end;
}

#endif
