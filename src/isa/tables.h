// The compiled form of grammar/isa, which docs/isa-tables.md describes. Entries refer to each
// other by index, so that the tables cost no relocations at start-up.
#ifndef PTXTIDY_ISA_TABLES_H
#define PTXTIDY_ISA_TABLES_H

#include "isa/actions.h"
#include "isa/scalar.h"

enum { ISA_MAX_SLOTS = 32, ISA_MAX_OPERANDS = 32 };

typedef uint32_t IsaText;   // an offset into `text`; 0 is the empty string
typedef uint16_t IsaWordId; // 0 is `none`
typedef uint32_t IsaExprId; // 0 is no expression, which reads as true
typedef uint32_t ScalarSet; // a bit for each Scalar

typedef struct {
    uint32_t first, count;
} IsaRange;

enum { ISA_CONSTANT_INTEGER = 1, ISA_CONSTANT_SINGLE = 2, ISA_CONSTANT_DOUBLE = 4 };

enum { ISA_TYPE_ORDER = 1 };

typedef struct {
    IsaText name;
    uint8_t order;         // words with the same nonzero order keep it among themselves
    uint8_t ignored_group; // nonzero if any instruction may carry it to no effect
    bool is_modifier, is_repeatable, is_decisive, is_unconfirmed, is_essential, is_clamping;
    uint8_t space; // Space
    // Of a type:
    uint8_t kind; // TypeKind
    uint8_t constants;
    uint16_t bits;
    ScalarSet registers;
    IsaRange attributes;
} IsaWord;

typedef struct {
    IsaText key;
    int32_t value;
} IsaAttribute;

typedef enum {
    ISA_NUMBER,    // value; also a word
    ISA_SLOT,      // value is its index
    ISA_ATTRIBUTE, // of left; value is the key
    ISA_OPERAND,   // value is its id, and left an IsaProperty
    ISA_CONTEXT,   // value is an IsaFact
    ISA_IN,        // left is among `value` word_lists from `right` on
    ISA_NOT,
    ISA_AND,
    ISA_OR,
    ISA_IMPLIES,
    ISA_IFF,
    ISA_CHOOSE, // left ? right : value
    ISA_EQUAL,
    ISA_UNEQUAL,
    ISA_LESS,
    ISA_AT_MOST,
    ISA_GREATER,
    ISA_AT_LEAST,
    ISA_ADD,
    ISA_SUBTRACT,
    ISA_MULTIPLY,
    ISA_DIVIDE,
    ISA_REMAINDER,
} IsaOperator;

typedef enum {
    ISA_IS_PRESENT,
    ISA_IS_CONSTANT,
    ISA_IS_REGISTER,
    ISA_IS_VARIABLE,
    ISA_IS_OPAQUE,
    ISA_IS_SINK,
    ISA_IS_VECTOR,
    ISA_IS_NEGATED,
    ISA_HAS_SELECTOR,
    ISA_HAS_OFFSET,
    ISA_HAS_PREDICATE,
    ISA_VALUE,
    ISA_PERCENT,
    ISA_BITS,
    ISA_TYPE,
    ISA_COUNT,
    ISA_SPACE,
    ISA_PROPERTY_COUNT,
} IsaProperty;

typedef enum {
    ISA_FACT_PTX,
    ISA_FACT_SM,
    ISA_FACT_GPU,
    ISA_FACT_CUDA,
    ISA_FACT_LANE_MASK_BITS,
    ISA_FACT_ADDRESS_SIZE,
    ISA_FACT_INDEPENDENT_TEXTURES,
    ISA_FACT_IN_KERNEL,
    ISA_FACT_COUNT,
} IsaFact;

typedef struct {
    uint8_t op; // IsaOperator
    bool is_word;
    bool is_per_statement; // the spelling and the module do not decide it
    bool names_facts;
    uint32_t slots, operands; // a bit for each that it names
    uint32_t left, right;
    int64_t value;
} IsaExpr;

typedef struct {
    IsaText name;
    IsaRange words; // in word_lists
    uint8_t order;
    bool is_optional, is_literal, is_tolerated;
} IsaSlot;

typedef enum {
    ISA_SHAPE_CHOICE, // any of the items
    ISA_SHAPE_VALUE,  // a register or a constant
    ISA_SHAPE_REGISTER,
    ISA_SHAPE_WIDE,
    ISA_SHAPE_IMMEDIATE,
    ISA_SHAPE_CONSTANT,
    ISA_SHAPE_SPECIAL,
    ISA_SHAPE_VARIABLE,
    ISA_SHAPE_FUNCTION,
    ISA_SHAPE_LABEL,
    ISA_SHAPE_TARGETS,
    ISA_SHAPE_OPAQUE,
    ISA_SHAPE_SINK,
    ISA_SHAPE_ADDRESS,
    ISA_SHAPE_VECTOR,
    ISA_SHAPE_TUPLE,
    ISA_SHAPE_GROUP,
    ISA_SHAPE_CALL,
    ISA_SHAPE_ANYTHING,
    ISA_SHAPE_COUNT,
} IsaShape;

enum {
    ISA_FLAG_NEGATE = 1 << 0,
    ISA_FLAG_WIDER = 1 << 1,
    ISA_FLAG_NARROW = 1 << 2,
    ISA_FLAG_BRACES = 1 << 3,
    ISA_FLAG_STRICT = 1 << 4,
    ISA_FLAG_INDEXED = 1 << 5,
    ISA_FLAG_QUIRK = 1 << 6,
    ISA_FLAG_ELEMENT = 1 << 7,
};

typedef struct {
    int64_t low, high, step;
} IsaInterval;

typedef struct {
    uint8_t shape; // IsaShape
    uint16_t flags;
    IsaExprId argument; // a type, a space (0 for any) or a vector's length
    IsaExprId when;
    IsaRange items;     // in kinds
    IsaRange intervals; // of an immediate
    IsaText selectors;  // patterns, with a space between two
} IsaKind;

typedef struct {
    IsaText name;
    uint8_t id; // the same in all of a form's `args` lines
    bool is_read, is_written, is_optional, is_piped;
    IsaExprId condition;
    uint32_t kind;
} IsaOperand;

// Also a deprecation, which applies where `test` holds.
typedef struct {
    IsaExprId test;
    IsaText message;     // with {} for each insertion
    IsaRange insertions; // in index_lists, which name exprs
} IsaRule;

typedef struct {
    PtxVersion version;
    IsaRange architectures; // any of them; none means any target
} IsaOption;

typedef struct {
    bool is_removal;
    IsaExprId condition;
    IsaRange options;
} IsaNeed;

typedef struct {
    uint8_t effect; // IsaEffect
    IsaExprId condition;
} IsaDeed;

// What `computes` lines may say. Each is an exact operation on integers, predicates or addresses.
#define ISA_OPERATIONS(X)                                                                          \
    X(NO_OPERATION, "nothing")                                                                     \
    X(COPIES, "copies")                                                                            \
    X(CONVERTS, "converts")                                                                        \
    X(ADDS, "adds")                                                                                \
    X(SUBTRACTS, "subtracts")                                                                      \
    X(MULTIPLIES, "multiplies")                                                                    \
    X(DIVIDES, "divides")                                                                          \
    X(TAKES_REMAINDER, "takes_remainder")                                                          \
    X(SHIFTS_LEFT, "shifts_left")                                                                  \
    X(SHIFTS_RIGHT, "shifts_right")                                                                \
    X(ANDS, "ands")                                                                                \
    X(ORS, "ors")                                                                                  \
    X(XORS, "xors")                                                                                \
    X(INVERTS, "inverts")                                                                          \
    X(COMPARES, "compares")                                                                        \
    X(SELECTS, "selects")                                                                          \
    X(MULTIPLIES_HIGH, "multiplies_high")                                                          \
    X(TAKES_MINIMUM, "takes_minimum")                                                              \
    X(TAKES_MAXIMUM, "takes_maximum")                                                              \
    X(TAKES_MAGNITUDE, "takes_magnitude")                                                          \
    X(NEGATES, "negates")                                                                          \
    X(COUNTS_ONES, "counts_ones")                                                                  \
    X(COUNTS_LEADING_ZEROS, "counts_leading_zeros")                                                \
    X(FINDS_HIGHEST_BIT, "finds_highest_bit")                                                      \
    X(REVERSES, "reverses")                                                                        \
    X(EXTRACTS, "extracts")                                                                        \
    X(INSERTS, "inserts")                                                                          \
    X(PERMUTES, "permutes")                                                                        \
    X(LOOKS_UP, "looks_up")                                                                        \
    X(FUNNELS_LEFT, "funnels_left")                                                                \
    X(FUNNELS_RIGHT, "funnels_right")                                                              \
    X(COMPARES_FLOATS, "compares_floats")                                                          \
    X(REPLACES, "replaces")                                                                        \
    X(REPLACES_IF_EQUAL, "replaces_if_equal")                                                      \
    X(ELECTS, "elects")                                                                            \
    X(MAKES_GENERIC, "makes_generic")                                                              \
    X(LEAVES_GENERIC, "leaves_generic")

#define ISA_OPERATION_ID(id, name) ISA_##id,

typedef enum { ISA_OPERATIONS(ISA_OPERATION_ID) } IsaOperation;

// A `performs` line.
typedef struct {
    uint8_t action, operation; // IsaAction, and the IsaOperation that follows `with`
    IsaExprId condition;
    IsaRange arguments; // in index_lists, which name exprs
} IsaConduct;

typedef struct {
    IsaRange slots;
    IsaRange signatures; // each a range of operands
    IsaRange rules, needs, deeds, deprecations;
    IsaWordId successor_modifier;
    IsaText successor_operand;
    bool is_quirk;
    uint8_t operation; // IsaOperation
    IsaExprId operation_condition;
    IsaRange conducts;
} IsaForm;

typedef struct {
    IsaText name, summary;
    IsaRange forms; // in index_lists
} IsaOp;

typedef struct IsaSpecial {
    IsaText name, summary;
    IsaWordId type;
    uint8_t vector_length;
    ScalarSet also;
    IsaRange needs, deeds, conducts;
} IsaSpecial;

// The type and name of each table. Ops are in the tables' order, specials sorted by name.
#define ISA_TABLES(X)                                                                              \
    X(char, text)                                                                                  \
    X(IsaWord, words)                                                                              \
    X(IsaWordId, words_by_name)                                                                    \
    X(IsaAttribute, attributes)                                                                    \
    X(IsaWordId, word_lists)                                                                       \
    X(uint32_t, index_lists)                                                                       \
    X(IsaExpr, exprs)                                                                              \
    X(IsaSlot, slots)                                                                              \
    X(IsaInterval, intervals)                                                                      \
    X(IsaKind, kinds)                                                                              \
    X(IsaOperand, operands)                                                                        \
    X(IsaRange, signatures)                                                                        \
    X(IsaRule, rules)                                                                              \
    X(Architecture, architectures)                                                                 \
    X(IsaOption, options)                                                                          \
    X(IsaNeed, needs)                                                                              \
    X(IsaDeed, deeds)                                                                              \
    X(IsaConduct, conducts)                                                                        \
    X(IsaForm, forms)                                                                              \
    X(IsaOp, ops)                                                                                  \
    X(uint32_t, ops_by_name)                                                                       \
    X(IsaSpecial, specials)

// isagen fills the same tables while it runs, so that it can validate them with the same code.
#ifdef ISAGEN
#define ISA_CONST
#else
#define ISA_CONST const
#endif

#define ISA_DECLARE_TABLE(Type, name) VECTOR(ISA_CONST Type) name;

typedef struct {
    ISA_TABLES(ISA_DECLARE_TABLE)
} IsaTables;

extern ISA_CONST IsaTables isa;

// `item` points to each entry of `table` in `range`.
#define ISA_EACH(Type, item, table, range)                                                         \
    for (const Type *item = isa.table.items + (range).first;                                       \
         item < isa.table.items + (range).first + (range).count; item++)

static inline const char *isa_text(IsaText text)
{
    return isa.text.items + text;
}

static inline const IsaWord *isa_word(IsaWordId id)
{
    return &isa.words.items[id];
}

static inline const char *isa_word_name(IsaWordId id)
{
    return isa_text(isa_word(id)->name);
}

static inline const IsaExpr *isa_expr(IsaExprId id)
{
    return &isa.exprs.items[id];
}

static inline const IsaSlot *isa_slot(const IsaForm *form, unsigned index)
{
    return &isa.slots.items[form->slots.first + index];
}

static inline const IsaForm *isa_op_form(const IsaOp *op, unsigned index)
{
    return &isa.forms.items[isa.index_lists.items[op->forms.first + index]];
}

#endif
