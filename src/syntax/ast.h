// The syntax tree above instructions. It records what is written; the checker says what is legal,
// and fills in the fields marked "resolved".
#ifndef PTXTIDY_SYNTAX_AST_H
#define PTXTIDY_SYNTAX_AST_H

#include "isa/scalar.h"
#include "syntax/instruction.h"

// A name as written. `name` is NULL where an optional one is absent.
typedef struct {
    const Name *name;
    Span span;
} Identifier;

// An integer as written. `span` is empty where an optional one is absent.
typedef struct {
    uint64_t value;
    Span span;
} Number;

typedef VECTOR(Identifier) Identifiers;
typedef VECTOR(Number) Numbers;

typedef enum {
    LINKAGE_NONE,
    LINKAGE_VISIBLE,
    LINKAGE_EXTERN,
    LINKAGE_WEAK,
    LINKAGE_COMMON,
} Linkage;

typedef enum {
    INITIALIZER_INTEGER,
    INITIALIZER_SINGLE,
    INITIALIZER_DOUBLE,
    INITIALIZER_ADDRESS, // name, name+4, generic(name)+4
    INITIALIZER_MASK,    // 0xFF00(item)
    INITIALIZER_LIST,    // {items}
    INITIALIZER_FIELD,   // name = item, in the list of an opaque type
} InitializerKind;

typedef struct Initializer Initializer;

struct Initializer {
    InitializerKind kind;
    bool is_generic, has_offset; // of an address
    // Neighbours in a list that differ only in their constants' values are one node, so that a
    // large table takes no memory: `repeat` counts them, and the rest is the first one's.
    uint32_t repeat;
    Span span;
    Identifier name;
    int64_t integer; // the value, offset or mask
    Initializer *items, *next;
};

// One declared name. `.reg .b32 a, b;` gives two, which differ from `name` down.
typedef struct Variable Variable;

struct Variable {
    Span span; // of the whole declaration
    Linkage linkage;
    Space space;
    Scalar type;
    uint8_t vector_length; // 0 for a scalar
    Span linkage_span, space_span, type_span, vector_span;
    Number alignment;
    Span managed, unified; // the attributes; empty if absent
    Span pointer;          // .ptr; likewise
    Space pointer_space;
    Number pointer_alignment;
    bool is_broken; // a syntax error was reported; only `name` can be trusted

    Identifier name;
    Number range;       // the N of %r<N>
    Numbers dimensions; // [] has an empty span
    Initializer *initializer;
    Variable *next;
};

// .maxntid, .noreturn, .pragma and the like, between a signature and the body.
typedef enum {
    TUNING_MAXNREG,
    TUNING_MAXNTID,
    TUNING_REQNTID,
    TUNING_MINNCTAPERSM,
    TUNING_MAXNCTAPERSM,
    TUNING_REQNCTAPERCLUSTER,
    TUNING_EXPLICITCLUSTER,
    TUNING_MAXCLUSTERRANK,
    TUNING_BLOCKSARECLUSTERS,
    TUNING_NORETURN,
    TUNING_ABI_PRESERVE,
    TUNING_ABI_PRESERVE_CONTROL,
    TUNING_MINPERCTAMEMORY,
    TUNING_LANGUAGE,
    TUNING_PRAGMA,
    TUNING_COUNT,
} TuningKind;

const char *tuning_name(TuningKind kind);

typedef struct Tuning Tuning;

struct Tuning {
    TuningKind kind;
    Span span;
    Numbers values;
    Identifiers strings; // of a .pragma or .language, without their quotes
    Tuning *next;
};

typedef struct {
    Variable *results, *parameters;
    bool has_parameter_list;
    Tuning *tunings;
} Prototype;

typedef struct {
    uint32_t file, line, column;
} SourcePoint;

typedef struct {
    SourcePoint point, caller; // the second is what follows inlined_at
    Span point_span, caller_span;
    Identifier function_name; // with inlined_at
} SourceMark;

typedef struct {
    Number index;
    Identifier path; // without its quotes
    Numbers details; // timestamp and size
} FileDirective;

// Syntax that leaves no other trace in the tree, and that not every .version has.
typedef enum {
    SYNTAX_CONSTANT_BANK,    // .const[2]
    SYNTAX_DWARF_LINE,       // @@DWARF
    SYNTAX_DATA_NEGATIVE,    // .b8 -1, in a section
    SYNTAX_DATA_OFFSET,      // .b32 label+4
    SYNTAX_DATA_DIFFERENCE,  // .b32 end-start
    SYNTAX_INTERMEDIATE_LOC, // .loc_intermediate
    SYNTAX_SOURCE_SECTION,   // .nv_intermediate_source_section
    SYNTAX_FEATURE_COUNT,
} SyntaxFeature;

typedef struct Function Function;

// Modules and bodies hold the same nodes; the grammar decides which may stand where.
typedef enum {
    NODE_INSTRUCTION,
    NODE_LABEL,          // name
    NODE_LOC,            // mark
    NODE_VARIABLES,      // variables
    NODE_OPEN_SCOPE,     // a body's nested braces are flat
    NODE_CLOSE_SCOPE,    // always paired, even after a syntax error
    NODE_PRAGMA,         // names, which are the strings without their quotes
    NODE_BRANCH_TARGETS, // name, names
    NODE_CALL_TARGETS,   // name, names
    NODE_CALL_PROTOTYPE, // name, prototype
    NODE_VERSION,        // version
    NODE_TARGET,         // names
    NODE_ADDRESS_SIZE,   // number
    NODE_FUNCTION,       // function
    NODE_ALIAS,          // names: the alias, then what it stands for
    NODE_FILE,           // file
    NODE_SECTION,        // name, and in `names` the labels that it defines
    NODE_FEATURE,        // feature, at its first use; is visited at once, even from a body
    NODE_BROKEN,         // a statement with a syntax error
} NodeKind;

typedef struct Node Node;

struct Node {
    NodeKind kind;
    Span span;
    Node *next;
    union {
        Instruction instruction;
        struct {
            Identifier name;
            Identifiers names;
            Prototype *prototype;
            bool is_referenced; // of a label; resolved
        };
        Variable *variables;
        SourceMark mark;
        struct {
            Span span; // of the number
            uint32_t major, minor;
        } version;
        Number number;
        Function *function;
        FileDirective *file;
        SyntaxFeature feature;
    };
};

struct Function {
    Span span; // up to the body
    Linkage linkage;
    Span linkage_span;
    bool is_kernel;
    Identifier name;
    Span unified; // .attribute(.unified(…)); empty if absent
    Prototype prototype;
    bool has_body;
    bool is_signature_broken, is_body_broken; // a syntax error was reported there
    bool is_body_skipped;                     // it is nested too deep
    Span body_span;
    Spans damaged_lines; // those of the body that have a syntax error
    Node *body;
    VECTOR(Node *) outline; // the body's labels and braces
    // Resolved, so that a graph of the body can be sized without a walk.
    uint32_t instruction_count;
    uint32_t junction_count; // jumps, referenced labels and lists of them
};

#endif
