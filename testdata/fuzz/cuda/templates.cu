template <int N> struct C { static constexpr int value = N; constexpr operator int() const { return N; } };
template <class T, class = void> struct Size : C<sizeof(T)> {};
template <class T> struct Size<T *, std::void_t<typename T::type>> : Size<T> {};
template <class T> concept wide = requires(T t) { t.w; } && alignof(T) > 4;
struct Plan { int a = 2, b; constexpr int f() const { return a * b; } };
enum class E : uint8_t { x = 8, y };
constexpr std::array<Plan, 2> swapped(std::array<Plan, 2> p) { for (int i = 1; i < 2; i++) p[i].a += p[0].b; return p; }
constexpr auto all = swapped({Plan{.b = 4}, Plan{1, 2}});
constexpr char rn[] = ".rn";
template <auto... N> __device__ void copy(unsigned to, const void *p) {
    ([&] { asm volatile("cp.async.cg.shared.global [%0], [%1], %2;" :: "r"(to), "l"(p), "n"(N)); }(), ...);
}
template <wide T, int N = Size<T>::value> __device__ auto load(T (&t)[2], float f) -> decltype(t[0]) {
    if constexpr (N > 4) copy<N, all[1].f(), (int)E::y, std::get<0>(std::make_tuple(16))>(0, t);
    asm("add%1.f32 %0, %0, %0;" : "+f"(f) : "C"(rn));
    return t[0];
}
template <class T> __global__ void k(T *p) { T t[2]; *p = load(t, 1); }
void run(float4 *p) { k<<<1, 32>>>(p); }
