//! flags: --target=sm_80 -U_WIN32
// What the evaluator works out. With -DWITH_COMPILER, nvcc -std=c++20 confirms each line.
#include <cuda_fp16.h>
#include <stdint.h>
#include <type_traits>
#include <utility>
#ifdef WITH_COMPILER
#define HOLDS(...) static_assert(__VA_ARGS__)
#else
#define HOLDS(...) asm volatile("is_%0;" ::"n"((__VA_ARGS__) ? 1 : 0))
#endif
#define FUNCTION __host__ __device__ constexpr

template <int V> struct Int {
    static constexpr int value = V;
    FUNCTION operator int() const { return V; }
};
template <int A, int B> FUNCTION Int<A * B> operator*(Int<A>, Int<B>) { return {}; }
template <class T, int N = 16 / sizeof(T)> struct Vector { T items[N]; enum { length = N, next }; };
template <class T> struct Rank { static const int value = 0; };
template <class T> struct Rank<T *> { static const int value = 1 + Rank<T>::value; };
template <class T> struct Rank<const T *> { static const int value = 10; };
template <class T, int N> struct Rank<T[N]> { static const int value = N; };
template <class T> struct Rank<Vector<T, 2>> : Int<20> {};
template <> struct Rank<long> : Int<30> {};
template <class T, class = void> struct HasLength : std::false_type {};
template <class T> struct HasLength<T, std::void_t<decltype(T::length)>> : std::true_type {};
template <int N, class = void> struct Size { static constexpr char letter = 's'; };
template <int N> struct Size<N, std::enable_if_t<(N > 8)>> { static constexpr char letter = 'l'; };
template <class... T> struct List { static constexpr int count = sizeof...(T), bytes = (0 + ... + sizeof(T)); };
template <class L> struct Head;
template <class T, class... Rest> struct Head<List<T, Rest...>> { using type = T; };
template <template <class> class F, class T> struct Apply : F<T> {};
template <class T> constexpr int bits = 8 * sizeof(T);
template <> constexpr int bits<bool> = 1;
template <int N> struct Outer { template <int M> struct Inner { static constexpr int sum = N + M; }; };
template <class T> concept Small = sizeof(T) <= 2;
template <class T> concept Typed = requires { typename T::type; };
enum class Mode : uint8_t { plain, wide = 4, wider };
struct alignas(16) Padded { char tag; double number; short rest[5]; };
struct Shape { int rows, columns; };
constexpr Shape SHAPE = {8, 4};
constexpr int TABLE[] = {3, 5, 7};

FUNCTION int log2_of(unsigned n) { int bits = 0; while (n >>= 1) bits++; return bits; }
FUNCTION int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
FUNCTION int width(Mode mode, int scale = 2)
{
    switch (mode) {
    case Mode::plain: return scale;
    case Mode::wide: scale += 1;
    default: break;
    }
    for (int i = 0; i < 4; i++) { if (i == 1) continue; if (i == 3) break; scale *= 2; }
    return scale;
}
FUNCTION int pick(int) { return 1; }
FUNCTION int pick(double) { return 2; }
template <class T> FUNCTION int pick(Vector<T, 4>) { return 3; }
template <class T> FUNCTION int pick(T) { return 4; }
template <int N, std::enable_if_t<N % 2 == 0, int> = 0> FUNCTION int parity() { return 0; }
template <int N, std::enable_if_t<N % 2 == 1, int> = 0> FUNCTION int parity() { return 1; }
template <Small T> FUNCTION int kind() { return 1; }
template <class T> requires (!Small<T>) FUNCTION int kind() { return 2; }
template <int N> FUNCTION int special() { return N; }
template <> FUNCTION int special<3>() { return 33; }
template <class T> FUNCTION auto doubled(T) { if constexpr (T::value > 4) return 1L; else return Int<2 * T::value>{}; }
template <int... I> FUNCTION int sum(std::integer_sequence<int, I...>) { return (I + ...); }
template <bool... B> FUNCTION int first_true() { int i = 0; (void)((B ? true : (++i, false)) || ...); return i; }
template <class A, class B> struct Pair { A a; B b; FUNCTION Pair(A a, B b) : a(a), b(b) {} };
template <class L> struct Count;
template <template <class...> class L, class... T> struct Count<L<T...>> : Int<sizeof...(T)> {};
template <int... I> FUNCTION int minus() { return (I - ...); }
namespace tags { struct Tag {}; FUNCTION int found(Tag) { return 9; } inline namespace v1 { constexpr int level = 3; } }
namespace labels = tags;

template <class T, int N> __device__ void test()
{
    HOLDS(Vector<T>::length == 4 && Vector<T, N>::next == 3); //! error unknown-instruction: is_1
    HOLDS(Rank<T **>::value == 2 && Rank<const T *>::value == 10); //! error unknown-instruction: is_1
    HOLDS(Rank<T[7]>::value == 7 && Rank<Vector<T, N>>::value == 20); //! error unknown-instruction: is_1
    HOLDS(Rank<int64_t>::value == 30 && Rank<long long>::value == 0); //! error unknown-instruction: is_1
    HOLDS(HasLength<Vector<T>>::value && !HasLength<T>::value && !HasLength<Shape>::value); //! error unknown-instruction: is_1
    HOLDS(Size<N>::letter == 's' && Size<8 * N>::letter == 'l'); //! error unknown-instruction: is_1
    HOLDS(List<T, char, double>::count == 3 && List<T, half>::bytes == 6); //! error unknown-instruction: is_1
    HOLDS(std::is_same_v<typename Head<List<T, int>>::type, float>); //! error unknown-instruction: is_1
    HOLDS(Apply<Rank, T *>::value == 1 && Outer<N>::template Inner<5>::sum == 7); //! error unknown-instruction: is_1
    HOLDS(bits<T> == 32 && bits<bool> == 1 && bits<float4> == 128); //! error unknown-instruction: is_1
    HOLDS(Small<half> && !Small<T> && Typed<Head<List<T>>> && !Typed<T>); //! error unknown-instruction: is_1
    HOLDS(int(Mode::wider) + N == 7 && sizeof(Mode) == 1); //! error unknown-instruction: is_1
    HOLDS(sizeof(Padded) == 32 && alignof(Vector<T>) == 4 && sizeof(Vector<Padded, N>) == 64); //! error unknown-instruction: is_1
    HOLDS(SHAPE.columns * TABLE[N] == 28); //! error unknown-instruction: is_1
    HOLDS(log2_of(32 * N) == 6 && factorial(N + 3) == 120); //! error unknown-instruction: is_1
    HOLDS(width(Mode::plain) == N && width(Mode::wide) == 12 && width(Mode::wider, 1) == 4); //! error unknown-instruction: is_1
    HOLDS(pick(N) == 1 && pick(1.0) == 2 && pick(Vector<T>{}) == 3 && pick(short(1)) == 4); //! error unknown-instruction: is_1
    HOLDS(parity<N>() == 0 && parity<N + 1>() == 1 && kind<char>() == 1 && kind<T>() == 2); //! error unknown-instruction: is_1
    HOLDS(special<N>() == 2 && special<N + 1>() == 33); //! error unknown-instruction: is_1
    HOLDS(decltype(doubled(Int<N>{}) * Int<3>{})::value == 12 && sizeof(doubled(Int<5>{})) == 8); //! error unknown-instruction: is_1
    HOLDS(Int<N>{} + 1 == 3 && sum(std::make_integer_sequence<int, 2 * N>{}) == 6); //! error unknown-instruction: is_1
    HOLDS(found(tags::Tag{}) == 9 && labels::level + N == 5); //! error unknown-instruction: is_1
    HOLDS(std::is_floating_point<std::remove_cvref_t<const T &>>::value && !std::is_integral_v<T>); //! error unknown-instruction: is_1
    HOLDS(sizeof(std::conditional_t<(N > 1), char, T>) == 1 && std::is_pointer_v<std::decay_t<T[2]>>); //! error unknown-instruction: is_1
    HOLDS(first_true<false, N == 1, true, true>() == 2 && minus<9, 4, N>() == 7); //! error unknown-instruction: is_1
    auto [small, large] = Pair{char(N), 1.0};
    HOLDS(sizeof(small) + sizeof(large) == 9 && Count<List<T, T, int>>::value == 3); //! error unknown-instruction: is_1
    using Wide = Vector<Vector<T, N>, 4>;
    constexpr int chosen = [] { if constexpr (N == 2) return sizeof(Wide); else return 0; }();
    HOLDS(chosen == 32 && uint8_t(N + 255) == 1 && -N >> 1 == -1); //! error unknown-instruction: is_1
}

__global__ void kernel() { test<float, 2>(); }
