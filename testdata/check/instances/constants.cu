//! flags: --target=sm_80
// Each line's value comes out as 8, where the instruction needs 16.
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <tuple>
#include <type_traits>
#define COPY(...) asm volatile("cp.async.cg.shared.global [%0], [%0], %1; cp.async.wait_all;" :: "l"(p), "n"(__VA_ARGS__))

struct Plan { int stages = 2; int bytes = 8; };
constexpr Plan halve(int n) { return {1, n / 2}; }
struct Tile {
    int rows, columns;
    constexpr Tile(int m, int n) : columns(n), rows(m) {}
    constexpr int size() const { return rows * columns; }
};
enum Width : uint16_t { NARROW };
constexpr std::array<int, 3> SIZES = {4, 8, 16};
constexpr Plan NAMED{.stages = 16}, MADE = halve(16);
constexpr Tile TILE{2, 4};
template <class T> concept has_w = requires(T t) { t.w; };
template <Plan P> __device__ void by_plan(const void *p) { COPY(P.bytes); } //! error operand-value: for 8
template <class T> struct View {
    const T *p;
    __device__ View(const T *from) : p(from) {}
    __device__ void copy() { COPY(sizeof(T)); } //! error operand-value: for 8
};

__global__ void objects(const int2 *p)
{
    by_plan<Plan{16, 8}>(p);
    COPY(NAMED.bytes); //! error operand-value: for 8
    COPY(MADE.bytes); //! error operand-value: for 8
    COPY(TILE.size()); //! error operand-value: for 8
    COPY(SIZES[1]); //! error operand-value: for 8
    View view(p);
    view.copy();
}

__global__ void traits(const void *p)
{
    using namespace std;
    COPY(2 * sizeof(uint32_t)); //! error operand-value: for 8
    COPY(sizeof(array<float, 2>)); //! error operand-value: for 8
    COPY(numeric_limits<uint8_t>::digits); //! error operand-value: for 8
    COPY(numeric_limits<int8_t>::min() / -16); //! error operand-value: for 8
    COPY(4 * sizeof(underlying_type_t<Width>)); //! error operand-value: for 8
    COPY(make_unsigned_t<int8_t>(-248)); //! error operand-value: for 8
    COPY(sizeof(tuple_element_t<1, tuple<int4, int2>>)); //! error operand-value: for 8
    COPY(extent_v<int[2][8], 1>); //! error operand-value: for 8
    COPY(countr_zero(256U) + __builtin_clz(~0U)); //! error operand-value: for 8
    COPY(8 * has_w<int4> + has_w<int2>); //! error operand-value: for 8
}

constexpr char TO_NEAREST[] = ".rn", TO_INTEGER[] = ".rni";
constexpr const char *rounding(int mode) { return mode ? TO_INTEGER : TO_NEAREST; }
template <int Mode> __device__ void twice(float &a) { asm("add%1.f32 %0, %0, %0;" : "+f"(a) : "C"(rounding(Mode))); } //! error invalid-modifier
__global__ void texts(float *p) { twice<0>(p[0]); twice<1>(p[1]); }

struct Entry {
    int key, value;
    constexpr bool operator<(const Entry &other) const { return key < other.key; }
};
constexpr std::array<Entry, 2> sorted(std::array<Entry, 2> a)
{
    if (a[1] < a[0]) {
        Entry first = a[0];
        a[0] = a[1];
        a[1] = first;
    }
    a[0].value *= 2;
    return a;
}
constexpr void widen(Plan &plan) { plan.bytes = 16; }
constexpr int widened() { Plan plan{1, 4}; widen(plan); return plan.bytes; }
constexpr std::tuple<int, bool> tile_for(int size) { return {size / 2, true}; }
struct Either { union { int2 pair; char byte; }; };
struct Packed { char c; long long x; int y; short z; char w; } __attribute__((packed));

__global__ void executed(const void *p)
{
    constexpr std::array<Entry, 2> entries = {Entry{2, 16}, Entry{1, 4}};
    constexpr auto in_order = sorted(entries);
    COPY(in_order[0].value); //! error operand-value: for 8
    COPY(in_order[1].value);
    COPY(widened());
    COPY(std::get<0>(tile_for(16))); //! error operand-value: for 8
    COPY(sizeof(Either)); //! error operand-value: for 8
    COPY(sizeof(Packed));
}
