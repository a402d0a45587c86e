// The rules for CUDA's warp intrinsics and launches on a target with 64 lanes. They read one
// function's tokens at a time, and stay quiet wherever a type or a value is not certain.
#ifndef PTXTIDY_CUDALINT_WAVE_SURVEY_H
#define PTXTIDY_CUDALINT_WAVE_SURVEY_H

#include "cudalint/rules.h"
#include "host/cuda/expression.h"
#include "host/cuda/literal.h"
#include "host/cuda/scan.h"

enum {
    INTRINSIC_TAKES_MASK = 1 << 0, // as its first argument
    INTRINSIC_GIVES_MASK = 1 << 1,
    INTRINSIC_SHUFFLES = 1 << 2,
    INTRINSIC_IS_RELATIVE = 1 << 3, // a shuffle whose lane argument is a distance
    INTRINSIC_READS_32_BITS = 1 << 4,
    INTRINSIC_ASKS_ANY = 1 << 5, // a vote of the whole warp, with no member mask
    INTRINSIC_ASKS_ALL = 1 << 6,
};

typedef struct {
    const char *name;
    unsigned traits;
    const char *wide_name; // its twin for 64 bits, if the results agree on the lower half
} Intrinsic;

enum { MOST_ARGUMENTS = 4 };

typedef struct {
    TokenRange items[MOST_ARGUMENTS];
    uint32_t count; // may be more than are kept
} Arguments;

typedef struct {
    const Intrinsic *intrinsic;
    uint32_t name, close; // tokens
    Arguments arguments;
    // Of a shuffle.
    TokenRange lane;
    bool has_width;
    int64_t width; // 0 if it is not known
} WarpCall;

// A finding, and the token of the intrinsic whose port resolves it.
typedef struct {
    Diagnostic *diagnostic;
    uint32_t call;
} PortRequest;

// The one fix that keeps a whole file in groups of 32 lanes. See groups.c.
typedef struct {
    Fix edits;
    Map ported; // the offsets of the calls and names that have their edits
    VECTOR(PortRequest) requests;
    VECTOR(uint32_t) auto_ballots; // the tokens of variables that are right only for 64 lanes
    uint32_t first_site, unreachable_site; // tokens, or 0
    bool needs_macros;
    bool counts_in_32; // some function takes a thread's index modulo 32
} GroupPort;

typedef struct {
    const CudaRequest *request;
    const Diagnostics *asm_findings; // what the source's asm statements have given
    CUnit *unit;
    const CToken *tokens; // the unit's
    const Target *gpu;
    Diagnostics found;
    Map intrinsics; // by the id of a name
    GroupPort port;

    // Of the function at hand.
    CFunction *function;
    VECTOR(WarpCall) calls;
    Map assigned;              // the variables that change after their declaration
    Map masks;                 // from the variables that are given a ballot to their MaskVariable
    Map choosers;              // the tokens in the lane arguments of shuffles that span the warp
    Map tested;                // the variables that are among those, or are compared
    uint32_t assumption_count; // the findings of wave-assumed-size
} Survey;

// survey.c
Survey survey_create(const CudaUnit *checked, const Diagnostics *asm_findings, const Target *gpu);
// Moves on to a function, and finds its calls and assignments.
void survey_enter(Survey *survey, CFunction *function);
bool survey_has_intrinsic(const Survey *survey, const CFunction *function);
const Intrinsic *survey_intrinsic(const Survey *survey, uint32_t token);
// The first in the function, or NULL.
const WarpCall *survey_shuffle_of_width(const Survey *survey, unsigned width);
Arguments survey_arguments(const Survey *survey, TokenRange list);
CValue survey_evaluate(const Survey *survey, TokenRange range);
// Likewise, but a variable that never changes has its initial value.
CValue survey_settled_value(const Survey *survey, TokenRange range);
bool survey_equals(const Survey *survey, TokenRange range, int64_t number);
// Those of kernel<<<grid, block>>>, or none if no launch starts at that token.
Arguments survey_chevrons(const Survey *survey, uint32_t kernel, uint32_t end);
// Of `128`, `dim3(32, 32)` or a variable that is set to one of these. A size that is unknown is 0.
void survey_block(const Survey *survey, TokenRange block, uint32_t sizes[3]);
// NULL unless the token, or the whole range, names a variable.
const CDeclaration *survey_variable(const Survey *survey, uint32_t token);
const CDeclaration *survey_sole_variable(const Survey *survey, TokenRange range);
bool survey_mentions(const Survey *survey, TokenRange range, const CDeclaration *variable);
// From `start` to the comma, semicolon or closing bracket that ends the expression.
TokenRange survey_expression_from(const Survey *survey, uint32_t start);
// What a binary operator that binds tightly works on. Empty if that is not plain to see.
TokenRange survey_operand_before(const Survey *survey, uint32_t sign);
TokenRange survey_operand_after(const Survey *survey, uint32_t sign);
const char *survey_spell(const Survey *survey, TokenRange range);

// These return false if the place is not the user's to edit. A macro's use can be replaced whole.
bool survey_replace(const Survey *survey, Fix *fix, TokenRange range, const char *text);
bool survey_insert(const Survey *survey, Fix *fix, uint32_t before, const char *text);

#define SURVEY_REPORT(survey, rule, range, ...)                                                    \
    diag_report(survey_at(survey, range), rule, unit_locate_range((survey)->unit, range).span,     \
                __VA_ARGS__)
Diagnostics *survey_at(Survey *survey, TokenRange range);

static inline TokenRange one_token(uint32_t index)
{
    return (TokenRange){index, index + 1};
}

// Pasted statements have none. With one, the rules may look two tokens back from any of the body.
static inline bool has_head(const CFunction *function)
{
    return function->body.start > 2;
}

static inline bool token_is(const CToken *token, const char *spelling)
{
    return token->name && string_equals(token->name->text, spelling);
}

static inline bool is_comparison(const CToken *token)
{
    return token->word == '<' || token->word == '>' ||
           (token->word >= WORD_LESS_EQUAL && token->word <= WORD_NOT_EQUAL);
}

// guards.c
// Whether the variable is the lane's number in the whole warp.
bool survey_holds_lane(const Survey *survey, const CDeclaration *variable);
void survey_guards(Survey *survey);
// Whether the statement does nothing but read %laneid into its operand.
bool asm_reads_lane(const CAsm *statement);
// Whether the function does nothing but return %laneid.
bool survey_is_lane_wrapper(const Survey *survey, CFunction *function);
// Whether the tokens call such a function, or __lane_id().
bool survey_calls_for_lane(const Survey *survey, TokenRange call);

// groups.c
// Adds the edits for the function at hand, once its findings are made.
void groups_port_function(Survey *survey);
// Gives the findings their fix, once all functions are ported.
void groups_offer_port(Survey *survey);

// Asks for that fix. Returns false if the target's strategy is to go to 64 lanes instead.
static inline bool survey_request_port(Survey *survey, Diagnostic *diagnostic, uint32_t call)
{
    if (target_keeps_groups(survey->gpu))
        VECTOR_PUSH(survey->unit->arena, &survey->port.requests, (PortRequest){diagnostic, call});
    return target_keeps_groups(survey->gpu);
}

// masks.c, lanes.c and launch.c
void survey_masks(Survey *survey);
void survey_lanes(Survey *survey);
void survey_launches(Survey *survey);

#endif
