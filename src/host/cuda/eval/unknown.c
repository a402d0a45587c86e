// Says what a call means for the code around it when its function is not known, as is so of most of
// CUDA's intrinsics.
#include "host/cuda/arithmetic.h"
#include "host/cuda/eval/evaluator.h"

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
    bool asserts = words_match("assert __builtin_assume", text);
    // nvcc assembles what follows a __trap() or a failed assert().
    bool stops = words_match("__builtin_unreachable __builtin_trap abort exit", text) ||
                 (slice_is(text, "__builtin_assume") && first.is_known && !first.number);
    if (stops && frame && frame->instance && frame->instance->is_on_device) {
        frame->reach = NO;
        frame->returns++;
        frame->may_stop = true;
    } else if (stops || !(is_intrinsic || asserts ||
                          words_match("printf min max abs fabs* fmin* fmax* fma* exp* log* sqrt* "
                                      "rsqrt* tanh* atomic*",
                                      text))) {
        frame_lose_track(frame);
    }
    Term result = {0};
    VECTOR_EACH (const Term, argument, arguments) {
        result.is_runtime |= (is_intrinsic || words_match("min max", text)) && argument->is_runtime;
        if (!is_intrinsic && !asserts)
            variable_forget(parser->evaluator, argument->variable);
    }
    return result;
}
