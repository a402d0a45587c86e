// Says what a call means for the code around it when its function is not known, as is so of most of
// CUDA's intrinsics.
#include "host/cuda/arithmetic.h"
#include "host/cuda/eval/evaluator.h"

// The functions of <cmath> and the toolkit that only compute a value from their arguments.
static const char ARITHMETIC[] = "min max umin umax abs llabs fabs fabsf fmin fminf fmax fmaxf fma "
                                 "fmaf fmod fmodf fdividef exp expf exp2 exp2f "
                                 "expm1f log logf log2 log2f log1pf pow powf sqrt sqrtf rsqrt "
                                 "rsqrtf sin sinf cos cosf tan tanf tanh tanhf erf erff "
                                 "floor floorf ceil ceilf round roundf rint rintf trunc truncf "
                                 "copysign copysignf ldexpf isnan isinf isfinite "
                                 "hexp h2exp hexp2 h2exp2 make_float2 make_float3 make_float4 "
                                 "make_double2 make_int2 make_int3 make_int4 "
                                 "make_uint2 make_uint3 make_uint4 make_half2 make_bfloat162";

Term call_unknown(Parser *parser, const Name *name, const Terms *arguments)
{
    Frame *frame = parser->frame;
    Slice text = name ? name_slice(name) : slice_of("");
    bool is_intrinsic =
        slice_starts_with(text, "__") && !words_match("__pipeline* __mbarrier* __nv*", text);
    Term first = arguments->count ? arguments->items[0] : (Term){0};
    if (slice_is(text, "__cvta_generic_to_shared")) {
        bool is_shared = parser->evaluator
                             ->convert(parser->evaluator, first,
                                       type_decay(&parser->evaluator->types, first.type))
                             .address == CADDRESS_GENERIC;
        return (Term){TERM_VALUE, .is_runtime = true,
                      .address = is_shared ? CADDRESS_OFFSET : CADDRESS_UNKNOWN,
                      .shared = first.shared,
                      .type = type_scalar(&parser->evaluator->types,
                                          (CType){CTYPE_INTEGER, 8, .is_unsigned = true})};
    }
    if (slice_starts_with(text, "__is_")) {
        Answer holds = layout_test_trait(parser->evaluator, text, arguments);
        return holds == MAYBE ? (Term){0}
                              : term_integer(&parser->evaluator->types, BOOL_TYPE, holds == YES);
    }
    if (slice_is(text, "__underlying_type") && type_is(first.type, TYPE_ENUM) &&
        !range_is_empty(type_unqualified(first.type)->decl->value))
        return parser->evaluator->evaluate(parser->evaluator, type_unqualified(first.type)->env,
                                           type_unqualified(first.type)->decl->value);
    // The library's std::get reads a constant tuple with this.
    const Term *index =
        arguments->count == 2 && slice_is(text, "__item") ? &arguments->items[1] : NULL;
    if (index)
        return first.items && !first.items->is_open && index->is_known &&
                       (uint64_t)index->number < first.items->count
                   ? first.items->items[index->number]
                   : (Term){0};
    bool is_atomic = slice_starts_with(text, "atomic"), computes = words_match(ARITHMETIC, text);
    bool asserts = words_match("assert __builtin_assume", text);
    // nvcc assembles what follows a __trap() or a failed assert().
    bool stops = words_match("__builtin_unreachable __builtin_trap abort exit", text) ||
                 (slice_is(text, "__builtin_assume") && first.is_known && !first.number);
    if (stops && frame && frame->instance && frame->instance->is_on_device) {
        frame->reach = NO;
        frame->returns++;
        frame->may_stop = true;
    } else if (stops || !(is_intrinsic || asserts || is_atomic || computes ||
                          words_match("printf memcpy memset clock clock64", text))) {
        frame_lose_track(frame);
    }
    Term result = {.is_runtime = is_atomic};
    VECTOR_EACH (const Term, argument, arguments) {
        result.is_runtime |= (is_intrinsic || computes) && argument->is_runtime;
        if (!is_intrinsic && !asserts)
            variable_forget(parser->evaluator, argument->variable);
    }
    // A constant may be all that is read of a vector, or leave the minimum no room.
    VECTOR_EACH (const Term, argument, arguments)
        if (!argument->is_runtime &&
            (slice_starts_with(text, "make_") ||
             (words_match("min umin", text) && !(argument->is_known && argument->number > 1))))
            result.is_runtime = false;
    return result;
}
