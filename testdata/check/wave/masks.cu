//! flags: --target=dcu-wave64
#include <cstdint>
#define FULL_MASK 0xffffffffu
constexpr unsigned kAll = ~0u;

__device__ int members(int v, unsigned given, unsigned long long wide)
{
    unsigned all = 0xffffffff;
    v += __shfl_sync(0xffffffff, v, 0); //! warning wave-intrinsic-mask: 0xffffffff has only 32 bits
    v += __shfl_sync(FULL_MASK, v, 0, 8); //! warning wave-intrinsic-mask: FULL_MASK has
    v += __any_sync(kAll, v); //! warning wave-intrinsic-mask
    v += __all_sync(all, v); //! warning wave-intrinsic-mask
    v += __reduce_add_sync(given, v); //! warning wave-intrinsic-mask
    v += __reduce_max_sync(0xffff, v); //! warning wave-intrinsic-mask
    v += __reduce_min_sync(0xffffffffull, v); //! warning wave-intrinsic-mask
    __syncwarp(0xffffffff); //! warning wave-intrinsic-mask
    __syncwarp();
    v += __shfl_sync(-1, v, 0) + __shfl_sync(~0, v, 0) + __shfl_sync(wide, v, 0);
    return v + __shfl_sync(__activemask(), v, 0);
}

__device__ int ballots(int v, unsigned *out, unsigned lane)
{
    const uint32_t odd = __ballot_sync(~0ull, v & 1); //! warning wave-ballot-variable: odd has 32 bits
    int here, other = 0;
    here = __activemask(); //! warning wave-ballot-variable
    unsigned peers{__match_any_sync(~0ull, v)}; //! warning wave-ballot-variable
    unsigned below = __ballot(v) & ((1ull << lane) - 1); //! warning wave-ballot-variable
    out[lane] = __ballot_sync(~0ull, v); //! warning wave-ballot-variable: out[lane] has
    other += (int)__activemask(); //! warning wave-ballot-variable: this cast
    auto whole = __ballot_sync(~0ull, v);
    unsigned half = __ballot_sync(~0ull, v) >> (lane & 32);
    bool any = __ballot_sync(~0ull, v);
    int some = __ballot_sync(~0ull, v) != 0;

    other += __popc(odd); //! warning wave-ballot-bits
    other += __ffs(whole & ~peers); //! warning wave-ballot-bits
    other += __clz(__activemask()); //! warning wave-ballot-bits
    other += __popc(half) + __popc((unsigned)whole) + __popc(whole >> 32) + __popc(v);
    return other + here + below + any + some + __shfl_sync(odd, v, 0);
}

__device__ __forceinline__ unsigned present()
{
    return __activemask(); //! warning wave-ballot-variable: the result of present
}

__device__ int halves(bool vote, unsigned lane)
{
    unsigned long long first = __ballot_sync(~0ull, vote);
    unsigned long long second = __ballot_sync(~0ull, vote);
    int early = __clz(first); //! warning wave-ballot-bits
    first >>= lane & 32;
    second = second >> (lane & 32);
    return early + __popc(first) + __popc(second);
}

__device__ int through_a_lambda(bool vote)
{
    auto ballot = [&]() { return __ballot_sync(~0ull, vote); };
    if (vote)
        return __activemask(); //! warning wave-ballot-variable: the result of through_a_lambda
    return __popcll(ballot());
}
