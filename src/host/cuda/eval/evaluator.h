// The state that the parts of the evaluator share. Only this folder includes it.
//
// The evaluator works straight from the tokens, with no tree. It is no compiler: whatever it cannot
// be sure of is unknown, and so is all that depends on that. An *instance* is a function with its
// template arguments. Its body is *walked* once, to list the calls and asm statements that stay in
// it. A constexpr function with known arguments is *executed* instead, for its value.
#ifndef PTXTIDY_HOST_CUDA_EVAL_EVALUATOR_H
#define PTXTIDY_HOST_CUDA_EVAL_EVALUATOR_H

#include <assert.h>

#include "host/cuda/eval/term.h"

// docs/checks.md lists these.
enum {
    DEEPEST_EVALUATION = 800, // nested expressions, statements, calls and instantiations
    MOST_EVALUATION_STEPS = 3000000,
    MOST_EVALUATION_MEMORY = 512 << 20,
    ITEMS_OF_A_STEP = 32, // tokens or scopes that are only looked through
    MOST_STEPS_FOR_LOCAL_TYPES = 500000,
    MOST_ITERATIONS = 10000, // of one loop in a constexpr function
    MOST_UNROLLED = 64,
    DEEPEST_SAMPLING = 2, // nested loops whose first and last turns are walked again
};

typedef struct CInstance Instance;

// A call or an asm statement that stays in an instance.
typedef struct {
    uint32_t token;   // the asm keyword, or the name that is called
    Instance *callee; // NULL for a statement
    Terms operands;   // of a statement
    bool is_certain;  // it is compiled if its instance is, unless it is pure and `result` is unused
    bool is_in_loop;
    bool is_pure; // a statement that is not volatile, which the compiler drops with its outputs
    const Variable *result; // the only one that takes the value, or NULL
} Event;

// A callee works on copies of the variables that it can change, and these are copied back after
// each call. So one walk serves all the calls with the same key.
typedef struct {
    Variables lent, copies;
    uint64_t key; // of what is known about them
} Loan;

typedef struct {
    Variable *variable;
    Term value;
} Change;

typedef VECTOR(Change) Changes;

struct CInstance {
    Decl *decl;
    const Type *owner; // the class of a member
    Terms arguments;   // of the template
    bool is_on_device;

    VECTOR(Event) events;
    uint32_t missing_call;   // a certain one, of a function that libcu++ leaves undefined; or 0
    VECTOR(uint32_t) stores; // the names of the __shared__ variables that it assigns to
    Term result;
    Variables copies;   // of its loan, as it leaves them
    bool is_incomplete; // it calls something that could not be resolved
    bool is_cut_short;  // by the limit on steps
    bool may_not_return;
    bool fails_assertion;

    // The search from the kernels sets these.
    bool is_reached;
    bool is_used; // by a chain of calls whose results are all used
    const Instance *caller;
    uint32_t call;
};

typedef enum { JUMP_NONE, JUMP_BREAK, JUMP_CONTINUE, JUMP_RETURN } Jump;

// The walk or the execution of one body.
typedef struct {
    Instance *instance;       // NULL in an execution
    Answer reach;             // whether the compiler keeps the code at hand
    uint32_t returns, breaks; // how many were met
    Answer exit;              // the best reach of any return
    bool may_stop;            // in an endless loop, or in a call that never returns
    Jump pending;             // in an execution
    bool has_failed;          // likewise
    bool has_result, has_goto;
    bool has_doubtful_result; // from a return that the compiler may leave out
    uint8_t samplings;        // of loops, one within the other
    uint32_t end;             // of the body
    const Type *result_type;  // as it is declared
    Term result;
    Variables *sources; // of the variable that is being declared, or NULL
} Frame;

typedef struct Evaluator Evaluator;

// C++ is recursive through all the parts, so the lower ones call back through these.
struct Evaluator {
    // A type or an expression that is not run. Unknown unless all of the range is read.
    Term (*evaluate)(Evaluator *evaluator, const Env *env, TokenRange range);
    // What initialising something of that type gives.
    Term (*convert)(Evaluator *evaluator, Term value, const Type *type);
    // The type that those specifiers and that declarator give. `owner` may stand for the former.
    Term (*declared_type)(Evaluator *evaluator, const Env *env, TokenRange specifiers,
                          TokenRange declarator, const Type *owner);
    void (*run_body)(Evaluator *evaluator, const Env *env, Frame *frame, Decl *function);

    CUnit *unit;
    const CToken *tokens;
    Arena *arena;
    Index index;
    Types types;
    Map terms;     // of declarations, by the declaration and its scope or arguments
    Map patterns;  // likewise
    Map callees;   // by the call and the types of its arguments
    Map instances; // by the function, its template arguments and what is known of the others
    Map locals;    // the Members of a declaration within a function, by its first token
    VECTOR(Instance *) walked;
    Changes changes; // with the earlier values, while any branch is open
    uint32_t open_branches;
    uint32_t open_queries; // constants and types that are being worked out, as in decltype
    const Name *this_name; // is bound to the object, and not to its address
    uint64_t memory_end;   // what the arena may have taken at most
    uint32_t steps, depth;
    uint32_t refusals; // how often a limit was reached
};

// What an instantiated class is made from.
typedef struct Class {
    Decl *decl; // the chosen definition; NULL if that is not certain
    const Env *env;
    Terms bases;
    bool has_dependent_base;
    bool is_undefined; // the template has specialisations, but none for these arguments
} Class;

typedef struct {
    Evaluator *evaluator;
    const Env *env;
    Frame *frame; // NULL where the code is not run, as in sizeof
    uint32_t at, end;
    bool has_failed;
    bool is_dead; // in an operand that a constant condition leaves out
} Parser;

// The function that a call names.
typedef struct {
    Decl *decl; // NULL if it is not certain
    const Env *outer;
    const Env *scope; // `outer` with the template's parameters, or NULL if that is yet to be made
    Terms arguments;  // of the template
    Terms parameters; // the type of each, with packs spread out
    bool is_certain_fit;
    bool converts_first; // all that may fit need a constructor or a conversion for the first
                         // argument
    bool is_invalid;     // none of those that are known fits
} Callee;

// The parts follow from the lowest up. Each calls only those before it.

// variable.c
// `member` is what looking up the field gave.
Term field_read(const Term *object, const Term *member);
// Returns the changed object. A reference is bound to the value's variable.
Term field_write(Arena *arena, Term object, const Term *member, const Term *value);
// A field of the variable, or else a reference to all of it.
Variable *variable_part(Arena *arena, Variable *whole, Term member);
Term variable_read(const Variable *variable);
void variable_write(Evaluator *evaluator, Variable *variable, Term value);
// For an execution. Returns false if the aggregate around the item is not known.
bool variable_set_item(Arena *arena, Variable *variable, Term value);
// For a walk, which passes each statement once, so that a variable that changes has no one value.
void variable_store(Evaluator *evaluator, const Frame *frame, Variable *variable, Term value);
// Code that stays names a variable. In an initialiser, that counts only once the new one is used.
void variable_note_use(Evaluator *evaluator, const Frame *frame, const Env *env, const Name *name);
// The code may have changed it in a way that was not followed. It may be NULL.
void variable_forget(Evaluator *evaluator, Variable *variable);
// Likewise at any later time.
void variable_escape(Variable *variable);
// Forgets the variables that the tokens may change, if those run often or at an unknown time.
void variables_forget_changed(Evaluator *evaluator, const Env *env, TokenRange range);
// Of two ways to one place. With `are_both_kept` the thread chooses, and otherwise the compiler
// may.
Term term_merge(Arena *arena, const Term *a, const Term *b, bool are_both_kept);
// Each branch of a condition that depends on the thread starts from the same values. Undoing one
// gives those that it left. `ends` says whether each goes on to what follows.
uint32_t branch_open(Evaluator *evaluator);
Changes branch_undo(Evaluator *evaluator, uint32_t mark);
void branches_join(Evaluator *evaluator, const Changes changes[2], const Answer ends[2]);
// Returns an argument as the callee sees it. If it names a variable, that is lent too.
Term loan_add(Arena *arena, Loan *loan, Term value);
// `copies` are those of the walk, which may have been made for another call.
Term loan_translate(Arena *arena, const Variables *copies, const Loan *loan, Term value);
void loan_return(Evaluator *evaluator, const Frame *frame, const Variables *copies,
                 const Loan *loan);

// template.c
// Evaluates the items of a list, and spreads out its packs.
Terms list_evaluate(Evaluator *evaluator, const Env *env, TokenRange list);
// How many items the packs that `range` names have, or -1 if that is not known.
int pack_length(const Evaluator *evaluator, const Env *env, TokenRange range);
// In which each of those packs means its item with that index.
const Env *pack_select(Evaluator *evaluator, const Env *env, TokenRange range, uint32_t index);
// In which each template parameter stands for itself.
const Env *template_pattern_env(Evaluator *evaluator, Decl *decl, const Env *outer);
const Env *template_env(Evaluator *evaluator, const Formals *formals, const Env *outer,
                        const Terms *arguments);
// Puts explicit arguments into the first slots. False if there are too many.
bool template_give(Evaluator *evaluator, Deduction *deduction, const Terms *given);
// Fills in the defaults, converts the values and tests the constraints. `fit` is the answer so far.
Answer template_complete(Evaluator *evaluator, Deduction *deduction, const Env *outer, Answer fit,
                         const Env **env);
// Chooses among a template and its specialisations. NULL if that is not certain.
Decl *template_select(Evaluator *evaluator, Decl *primary, const Env *outer, const Terms *arguments,
                      const Env **env);
// Whether a constraint or a condition holds.
Answer term_truth(Evaluator *evaluator, Term term);
const Env *namespace_env(Evaluator *evaluator, const Members *members);

// lookup.c
const Class *class_of(Evaluator *evaluator, const Type *type);
Term lookup_name(Evaluator *evaluator, const Env *env, const Name *name, uint32_t use);
// In a namespace, a class or an enumeration.
Term lookup_member(Evaluator *evaluator, Term scope, const Name *name);
Term lookup_conversions(Evaluator *evaluator, const Type *type);
Term template_apply(Evaluator *evaluator, Term template, const Terms *arguments);
// Whether the using-directives in sight from `env` show that namespace.
bool lookup_shows(const Env *env, const Members *namespace);
Answer class_derives(Evaluator *evaluator, const Type *type, const Type *base);
// The type that a declaration with `auto` in it has with that initialiser.
const Type *type_resolve_auto(Evaluator *evaluator, const Type *declared, const Term *initial);

// layout.c
typedef struct {
    int64_t size, alignment; // 0 if they are not known
} Layout;

Layout layout_of(Evaluator *evaluator, const Type *type);
// For __is_empty, __is_enum, __is_signed, __is_unsigned and __is_base_of. MAYBE for any other name.
Answer layout_test_trait(Evaluator *evaluator, Slice name, const Terms *arguments);
// Whether it has fields, all of them numbers, and no base. Only such objects can be constants.
bool class_is_plain(Evaluator *evaluator, const Type *type);
// The one field of a class such as std::array, which is indexed like that field. Otherwise NULL.
const Type *class_inner_array(Evaluator *evaluator, const Type *type);
// One item for each field of a plain class, with the defaults filled in. NULL if that is not known.
const Terms *class_complete_items(Evaluator *evaluator, const Class *class, const Terms *given);

// deduce.c
// Its declared one, which may have `auto` in it.
Term function_result_type(Evaluator *evaluator, const Decl *function, const Env *env);
// The class that a template stands for when it is constructed with no arguments of its own, or
// NULL.
const Type *deduce_class(Evaluator *evaluator, Term template, const Terms *arguments);
bool is_c_ellipsis(const Formal *formal);
Term parameter_type(Evaluator *evaluator, const Env *env, const Formal *formal);
// The types of the parameters, with each template parameter standing for itself.
const Terms *parameter_patterns(Evaluator *evaluator, Decl *decl, const Env *outer);
Answer deduce_from_arguments(Evaluator *evaluator, Deduction *deduction, const Decl *function,
                             const Terms *patterns, const Terms *arguments);
bool function_has_pack(const Decl *function);
bool function_takes(const Decl *function, uint32_t count);

// rank.c
// How well an argument suits a parameter, from the best on.
typedef enum {
    RANK_EXACT,
    RANK_QUALIFIED,
    RANK_PROMOTED,
    RANK_CONVERTED,
    RANK_USER, // a constructor or conversion function may do it
    RANK_ELLIPSIS,
    RANK_UNKNOWN,
    RANK_NONE,
} Rank;

Rank rank_argument(Evaluator *evaluator, const Type *parameter, const Term *argument);
// In n * Int<4>{}, an operator that would make an object of the number is no match for C++'s own.
bool loses_to_built_in(Evaluator *evaluator, const Decl *decl, const Terms *arguments,
                       uint32_t index);

// overload.c
// `object` is the class of a member call, or NULL. `env` and `use` are the place of the call.
Callee overload_resolve(Evaluator *evaluator, Term functions, const Terms *arguments,
                        const Type *object, const Env *env, const Name *name, uint32_t use);

// activate.c
typedef struct {
    Decl *definition; // NULL if it has none
    const Env *env;
    uint64_t key;
    Loan loan;
} Activation;

// For an execution with `keeps_values`, and otherwise for a walk.
Activation call_activate(Evaluator *evaluator, const Callee *callee, const Terms *arguments,
                         const Term *object, bool keeps_values);

// unknown.c
// `name` is NULL unless it may be one of CUDA's or the compiler's.
Term call_unknown(Parser *parser, const Name *name, const Terms *arguments);

// call.c
// Walks the body unless that has been done. `result_type` is the declared one, or NULL.
Instance *call_walk(Evaluator *evaluator, const Callee *callee, const Activation *activation,
                    const Type *result_type, bool is_on_device);
// `name` is NULL for a member or a qualified name, which the arguments' namespaces do not add to.
Term call_function(Parser *parser, Term functions, const Terms *arguments, const Term *object,
                   const Name *name, uint32_t token);
Term call_constructor(Parser *parser, const Type *type, const Terms *arguments, uint32_t token);

// It is followed at the variable's declaration, with nothing known of the object.
void call_destructor(Parser *parser, const Type *type, uint32_t token);

// root.c
// A kernel is instantiated where it is named, and so are those in a lambda of the host.
void call_mention(Parser *parser, Term functions, uint32_t token);
// For a function that is compiled without a call. NULL if it has no body.
Instance *call_root(Evaluator *evaluator, Decl *function);
// For the function around that token, with any template arguments unknown. May be NULL.
Instance *call_definition_at(Evaluator *evaluator, uint32_t token);

// convert.c
Term term_convert(Evaluator *evaluator, Term value, const Type *type);

// name.c
// A name with its qualifiers and template arguments.
Term parse_name(Parser *parser);
// The name after a dot or an arrow.
Term parse_member_name(Parser *parser, Term scope);
typedef struct {
    Term type;
    bool has_type; // if only an unknown one
    bool is_constexpr, is_shared, is_static;
} TypeSpecifiers;

TypeSpecifiers parse_specifiers(Parser *parser);
// Sets `*name` to the index of the declared name, if there is one.
Term parse_declarator(Parser *parser, Term type, uint32_t *name);
Term declared_type(Evaluator *evaluator, const Env *env, TokenRange specifiers,
                   TokenRange declarator, const Type *owner);

// operator.c
Term operator_address(Evaluator *evaluator, Term operand);
Term operator_unary(Parser *parser, uint32_t token, Term operand);
Term operator_binary(Parser *parser, uint32_t token, Term left, Term right);
Term operator_assign(Parser *parser, uint32_t token, Term left, Term right);
Term operator_step(Parser *parser, uint32_t token, Term operand, bool is_prefix);
Term operator_subscript(Parser *parser, uint32_t token, Term array, Term index);
Term operator_member(Parser *parser, Term object, Term member);

// primary.c
// What the brackets at the parser hold, which it then moves past.
TokenRange take_brackets(Parser *parser);
Term truth_term(Evaluator *evaluator, Answer answer, bool is_runtime);
Term parse_literal(Parser *parser);
// Its body is walked when it is called, and sees the names around it.
Term parse_lambda(Parser *parser);
// A requirement holds if it is valid, which is followed for types and simple expressions.
Term parse_requires(Parser *parser);

// expression.c
// All of `range`, as code that runs in the parser's frame.
Term parse_range(Parser *parser, TokenRange range);
// Up to a comma.
Term parse_assignment(Parser *parser);
// What the parentheses or braces at the parser hold.
Terms parse_arguments(Parser *parser);
Term expression_of(Evaluator *evaluator, const Env *env, TokenRange range);

// local.c
// Runs a declaration or an expression that fills `range`. Returns its value, as for a condition.
Term run_simple(Parser *parser, TokenRange range);
// Aliases, classes and enumerations are indexed like those outside functions.
void declare_local(Parser *parser, TokenRange range);

// loop.c
// Runs one statement with that reach, and returns the reach at its end.
typedef Answer RunBranch(Parser *parser, Answer reach);
void run_loop(Parser *parser, RunBranch *run_body);
// Sets the reach after a loop or a switch, given the returns that were met before it.
void leave_construct(Frame *frame, Answer reach, uint32_t returns, bool is_surely_left);
// At any depth of brackets.
bool has_word(const Parser *parser, TokenRange range, uint8_t word);

// statement.c
void statements_run(Evaluator *evaluator, const Env *env, Frame *frame, Decl *function);

// Each recursion goes between these two. The first returns false past a limit.
static inline bool evaluator_enter(Evaluator *evaluator)
{
    if (evaluator->arena->taken > evaluator->memory_end)
        evaluator->steps = MOST_EVALUATION_STEPS;
    if (evaluator->depth >= DEEPEST_EVALUATION || evaluator->steps >= MOST_EVALUATION_STEPS) {
        evaluator->refusals++;
        return false;
    }
    evaluator->steps++;
    evaluator->depth++;
    return true;
}

// For work that grows with the source, and takes no step of its own.
static inline void evaluator_charge(Evaluator *evaluator, uint32_t items)
{
    evaluator->steps = MIN(evaluator->steps + items / ITEMS_OF_A_STEP, MOST_EVALUATION_STEPS);
}

static inline void evaluator_leave(Evaluator *evaluator)
{
    assert(evaluator->depth > 0);
    evaluator->depth--;
}

// Whether that many `long` give the second integer of a size: long long beside a long of 8 bytes,
// or else long beside int.
static inline bool is_second_long(const Evaluator *evaluator, unsigned count)
{
    return count == (evaluator->unit->long_size == 8 ? 2 : 1);
}

// The library comes after the unit's tokens, but is in sight of them all.
static inline bool is_before(const Evaluator *evaluator, uint32_t token, uint32_t use)
{
    return token < use || unit_is_library(evaluator->unit, token);
}

static inline uint8_t parser_peek(const Parser *parser)
{
    return parser->at < parser->end && !parser->has_failed
               ? parser->evaluator->tokens[parser->at].word
               : WORD_END;
}

static inline bool parser_accept(Parser *parser, uint8_t word)
{
    bool is_there = parser_peek(parser) == word;
    parser->at += is_there;
    return is_there;
}

static inline Term parser_fail(Parser *parser)
{
    parser->has_failed = true;
    return (Term){0};
}

// Whether the compiler keeps the branch for that value of a condition that is not known.
static inline bool keeps_branch(const Term *condition, bool value)
{
    return condition->is_runtime || (condition->may_fold && condition->number == value);
}

static inline bool parser_is_walking(const Parser *parser)
{
    return parser->frame && parser->frame->instance;
}

static inline bool is_on_host(const Frame *frame)
{
    return frame->instance && !frame->instance->is_on_device;
}

// Notes that the code calls something, or does something, that was not followed.
static inline void frame_lose_track(Frame *frame)
{
    if (frame && frame->instance)
        frame->instance->is_incomplete = true;
    else if (frame)
        frame->has_failed = true;
}

#endif
