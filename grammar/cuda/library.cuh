// What the evaluator knows of the standard library and the toolkit's types, whose headers it does
// not read. This is not preprocessed, and only has to give the same types and values as they do.
using int8_t = signed char; using uint8_t = unsigned char;
using int16_t = short; using uint16_t = unsigned short;
using int32_t = int; using uint32_t = unsigned;
// These are long on Linux and long long on Windows, as a large literal is.
using int64_t = decltype(0x100000000); using uint64_t = decltype(0x100000000U);
using intptr_t = int64_t; using uintptr_t = uint64_t;
using ptrdiff_t = int64_t; using size_t = uint64_t;
using uint = unsigned; using ushort = unsigned short; using ulong = unsigned long;

struct alignas(2) char2 { signed char x, y; };
struct alignas(4) char4 { signed char x, y, z, w; };
struct alignas(2) uchar2 { unsigned char x, y; };
struct alignas(4) uchar4 { unsigned char x, y, z, w; };
struct alignas(4) short2 { short x, y; };
struct alignas(8) short4 { short x, y, z, w; };
struct alignas(4) ushort2 { unsigned short x, y; };
struct alignas(8) ushort4 { unsigned short x, y, z, w; };
struct alignas(8) int2 { int x, y; };
struct int3 { int x, y, z; };
struct alignas(16) int4 { int x, y, z, w; };
struct alignas(8) uint2 { unsigned x, y; };
struct uint3 { unsigned x, y, z; };
struct alignas(16) uint4 { unsigned x, y, z, w; };
struct alignas(16) longlong2 { long long x, y; };
struct alignas(16) longlong4 { long long x, y, z, w; };
struct alignas(16) ulonglong2 { unsigned long long x, y; };
struct alignas(16) ulonglong4 { unsigned long long x, y, z, w; };
struct alignas(8) float2 { float x, y; };
struct float3 { float x, y, z; };
struct alignas(16) float4 { float x, y, z, w; };
struct alignas(16) double2 { double x, y; };
struct alignas(16) double4 { double x, y, z, w; };
struct dim3 { unsigned x, y, z; template <class... A> dim3(A...); };

// Each converts from and to other numbers.
template <class T> struct __number { T __x; template <class U> operator U() const; };
struct __half : __number<uint16_t> { template <class... A> __half(A...); };
struct __nv_bfloat16 : __number<uint16_t> { template <class... A> __nv_bfloat16(A...); };
struct __nv_fp8_e4m3 : __number<uint8_t> { template <class... A> __nv_fp8_e4m3(A...); };
struct __nv_fp8_e5m2 : __number<uint8_t> { template <class... A> __nv_fp8_e5m2(A...); };
struct __nv_fp8_e8m0 : __number<uint8_t> { template <class... A> __nv_fp8_e8m0(A...); };
struct __nv_fp8x2_e4m3 : __number<uint16_t> { template <class... A> __nv_fp8x2_e4m3(A...); };
struct __nv_fp8x2_e5m2 : __number<uint16_t> { template <class... A> __nv_fp8x2_e5m2(A...); };
struct __nv_fp8x2_e8m0 : __number<uint16_t> { template <class... A> __nv_fp8x2_e8m0(A...); };
struct __nv_fp8x4_e4m3 : __number<uint32_t> { template <class... A> __nv_fp8x4_e4m3(A...); };
struct __nv_fp8x4_e5m2 : __number<uint32_t> { template <class... A> __nv_fp8x4_e5m2(A...); };
struct __nv_fp8x4_e8m0 : __number<uint32_t> { template <class... A> __nv_fp8x4_e8m0(A...); };
struct __nv_fp4_e2m1 : __number<uint8_t> { template <class... A> __nv_fp4_e2m1(A...); };
struct __nv_fp4x2_e2m1 : __number<uint8_t> { template <class... A> __nv_fp4x2_e2m1(A...); };
struct __nv_fp4x4_e2m1 : __number<uint16_t> { template <class... A> __nv_fp4x4_e2m1(A...); };
struct alignas(4) __half2 { __half x, y; template <class... A> __half2(A...); };
struct alignas(4) __nv_bfloat162 { __nv_bfloat16 x, y; template <class... A> __nv_bfloat162(A...); };
struct alignas(64) CUtensorMap { uint64_t opaque[16]; };
struct __null_type { void *__pointer; };
struct CUstream_st; using cudaStream_t = CUstream_st *;
using half = __half; using half2 = __half2;
using nv_bfloat16 = __nv_bfloat16; using nv_bfloat162 = __nv_bfloat162;

namespace std {
using ::int8_t; using ::uint8_t; using ::int16_t; using ::uint16_t; using ::int32_t; using ::uint32_t;
using ::int64_t; using ::uint64_t; using ::intptr_t; using ::uintptr_t; using ::ptrdiff_t; using ::size_t;

using nullptr_t = __null_type;
template <class T, T V> struct integral_constant {
    static constexpr T value = V;
    using value_type = T;
    using type = integral_constant;
    constexpr operator T() const { return V; }
    constexpr T operator()() const { return V; }
};
template <bool V> using bool_constant = integral_constant<bool, V>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
template <class...> using void_t = void;
template <class T, T... V> struct integer_sequence { static constexpr size_t size() { return sizeof...(V); } };
template <size_t... V> using index_sequence = integer_sequence<size_t, V...>;
template <class T, T N, T... V> struct __count { using type = typename __count<T, N - 1, N - 1, V...>::type; };
template <int... V> struct __count<int, 0, V...> { using type = integer_sequence<int, V...>; };
template <size_t... V> struct __count<size_t, 0, V...> { using type = integer_sequence<size_t, V...>; };
template <class T, T N> using make_integer_sequence = typename __count<T, N>::type;
template <size_t N> using make_index_sequence = make_integer_sequence<size_t, N>;

template <class A, class B> struct is_same : false_type {};
template <class A> struct is_same<A, A> : true_type {};
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;
template <class A, class B> concept same_as = is_same_v<A, B>;
template <bool C, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool C, class T = void> using enable_if_t = typename enable_if<C, T>::type;
template <bool C, class A, class B> struct conditional { using type = B; };
template <class A, class B> struct conditional<true, A, B> { using type = A; };
template <bool C, class A, class B> using conditional_t = typename conditional<C, A, B>::type;
template <class... B> struct conjunction : bool_constant<(B::value && ...)> {};
template <class... B> constexpr bool conjunction_v = conjunction<B...>::value;
template <class... B> struct disjunction : bool_constant<(B::value || ...)> {};
template <class... B> constexpr bool disjunction_v = disjunction<B...>::value;

template <class T> struct remove_const { using type = T; };
template <class T> struct remove_const<const T> { using type = T; };
template <class T> using remove_const_t = typename remove_const<T>::type;
template <class T> struct remove_volatile { using type = T; };
template <class T> struct remove_volatile<volatile T> { using type = T; };
template <class T> struct remove_cv : remove_volatile<remove_const_t<T>> {};
template <class T> using remove_cv_t = typename remove_cv<T>::type;
template <class T> struct remove_reference { using type = T; };
template <class T> struct remove_reference<T &> { using type = T; };
template <class T> struct remove_reference<T &&> { using type = T; };
template <class T> using remove_reference_t = typename remove_reference<T>::type;
template <class T> using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;
template <class T> struct __pointee { using type = T; };
template <class T> struct __pointee<T *> { using type = T; };
template <class T> struct __decayed { using type = remove_cv_t<T>; };
template <class T, size_t N> struct __decayed<T[N]> { using type = T *; };
template <class T> struct decay : __decayed<remove_reference_t<T>> {};
template <class T> using decay_t = typename decay<T>::type;

template <class T, class... A> constexpr bool __is_among = (is_same_v<remove_cv_t<T>, A> || ...);
template <class T> constexpr bool is_void_v = __is_among<T, void>;
template <class T> constexpr bool is_floating_point_v = __is_among<T, float, double>;
template <class T> constexpr bool is_unsigned_v = __is_unsigned(T);
template <class T> constexpr bool is_signed_v = __is_signed(T);
template <class T> constexpr bool is_arithmetic_v = is_signed_v<T> || is_unsigned_v<T>;
template <class T> constexpr bool is_integral_v = is_arithmetic_v<T> && !is_floating_point_v<T>;
template <class T> constexpr bool is_const_v = !is_same_v<T, remove_const_t<T>>;
template <class T> constexpr bool is_reference_v = !is_same_v<T, remove_reference_t<T>>;
template <class T> constexpr bool is_pointer_v = !is_same_v<remove_cv_t<T>, typename __pointee<remove_cv_t<T>>::type>;
template <class T> struct remove_pointer : conditional<is_pointer_v<T>, typename __pointee<remove_cv_t<T>>::type, T> {};
template <class T> using remove_pointer_t = typename remove_pointer<T>::type;
template <class T> struct is_void : bool_constant<is_void_v<T>> {};
template <class T> struct is_floating_point : bool_constant<is_floating_point_v<T>> {};
template <class T> struct is_unsigned : bool_constant<is_unsigned_v<T>> {};
template <class T> struct is_signed : bool_constant<is_signed_v<T>> {};
template <class T> struct is_arithmetic : bool_constant<is_arithmetic_v<T>> {};
template <class T> struct is_integral : bool_constant<is_integral_v<T>> {};
template <class T> struct is_const : bool_constant<is_const_v<T>> {};
template <class T> struct is_reference : bool_constant<is_reference_v<T>> {};
template <class T> struct is_pointer : bool_constant<is_pointer_v<T>> {};
template <class T> constexpr bool is_lvalue_reference_v = is_same_v<T, remove_reference_t<T> &>;
template <class T> struct is_lvalue_reference : bool_constant<is_lvalue_reference_v<T>> {};
template <class T> constexpr bool is_empty_v = __is_empty(T);
template <class T> struct is_empty : bool_constant<is_empty_v<T>> {};
template <class T> constexpr bool is_enum_v = __is_enum(T);
template <class T> struct is_enum : bool_constant<is_enum_v<T>> {};
template <class B, class T> constexpr bool is_base_of_v = __is_base_of(B, T);
template <class B, class T> struct is_base_of : bool_constant<is_base_of_v<B, T>> {};
template <class B> struct negation : bool_constant<!B::value> {};
template <class B> constexpr bool negation_v = !B::value;
template <class T> struct add_const { using type = const T; };
template <class T> using add_const_t = const T;
template <class... T> struct tuple;
template <size_t I, class... T> struct __nth {};
template <size_t I, class T, class... Rest> struct __nth<I, T, Rest...> : __nth<I - 1, Rest...> {};
template <class T, class... Rest> struct __nth<0, T, Rest...> { using type = T; };
template <class T> struct tuple_size {};
template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <class T> struct tuple_size<const T> : tuple_size<T> {};
template <size_t I, class T> struct tuple_element {};
template <size_t I, class... T> struct tuple_element<I, tuple<T...>> : __nth<I, T...> {};
template <size_t I, class T> struct tuple_element<I, const T> { using type = const typename tuple_element<I, T>::type; };
template <size_t I, class... T> constexpr typename __nth<I, T...>::type get(const tuple<T...> &all) { return __item(all, I); }
template <class... T> constexpr tuple<T...> make_tuple(T... items) { return {items...}; }
template <size_t I, class T> using tuple_element_t = typename tuple_element<I, T>::type;
template <class T> constexpr size_t tuple_size_v = tuple_size<T>::value;
template <class T> constexpr size_t alignment_of_v = alignof(T);
template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};
template <class T> struct type_identity { using type = T; };
template <class T> using type_identity_t = T;
template <class T> struct remove_extent { using type = T; };
template <class T, size_t N> struct remove_extent<T[N]> { using type = T; };
template <class T> using remove_extent_t = typename remove_extent<T>::type;
template <class T> constexpr bool is_array_v = !is_same_v<T, remove_extent_t<T>>;
template <class T, unsigned I = 0> struct extent : integral_constant<size_t, 0> {};
template <class T, size_t N, unsigned I> struct extent<T[N], I> : integral_constant<size_t, I ? extent<T, I - 1>::value : N> {};
template <class T, unsigned I = 0> constexpr size_t extent_v = extent<T, I>::value;
template <class T> using underlying_type_t = __underlying_type(T);
template <class T> struct underlying_type { using type = underlying_type_t<T>; };
template <class T, class... A> struct __paired {};
template <class T, class A, class B, class... Rest> struct __paired<T, A, B, Rest...> {
    using type = typename conditional_t<__is_among<T, A, B>, type_identity<tuple<A, B>>, __paired<T, Rest...>>::type;
};
template <class T> using __signs = typename __paired<T, int, unsigned, int8_t, uint8_t, short, ushort, long long, unsigned long long, long, ulong>::type;
template <class T> struct make_signed : tuple_element<0, __signs<T>> {};
template <class T> using make_signed_t = typename make_signed<T>::type;
template <class T> struct make_unsigned : tuple_element<1, __signs<T>> {};
template <class T> using make_unsigned_t = typename make_unsigned<T>::type;
template <class T, bool = is_integral_v<T> && !is_same_v<T, bool>> struct __limits;
template <class T> struct __limits<T, true> {
    static constexpr int digits = 8 * sizeof(T) - is_signed_v<T>;
    static constexpr T max() { return ~0ULL >> (64 - digits); }
    static constexpr T min() { return is_signed_v<T> ? ~max() : 0; }
    static constexpr T lowest() { return min(); }
};
template <class T> struct __limits<T, false> : __unknown { static T max(); static T min(); static T lowest(); static T infinity(); };
template <class T> struct numeric_limits : __limits<T> {};
template <class T> concept integral = is_integral_v<T>;
template <class T> concept floating_point = is_floating_point_v<T>;

template <class T> T &&declval();
template <class A, class B = A> struct common_type { using type = decay_t<decltype(true ? declval<A>() : declval<B>())>; };
template <class A, class B = A> using common_type_t = typename common_type<A, B>::type;
template <class T> constexpr T &&forward(remove_reference_t<T> &value) { return static_cast<T &&>(value); }
template <class T> constexpr remove_reference_t<T> &&move(T &&value) { return value; }
template <class T> constexpr T min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> constexpr T max(const T &a, const T &b) { return a < b ? b : a; }
template <class T> constexpr T clamp(const T &a, const T &low, const T &high) { return a < low ? low : high < a ? high : a; }
template <class A, class B> constexpr auto gcd(A a, B b) { while (b) { B rest = a % b; a = b; b = rest; } return a < 0 ? -a : a; }
template <class T> constexpr int popcount(T a) { int count = 0; for (; a; a >>= 1) count += a & 1; return count; }
template <class T> constexpr int bit_width(T a) { int count = 0; for (; a; a >>= 1) count++; return count; }
template <class T> constexpr int countr_zero(T a) { return popcount(T(~a & (a - 1))); }
template <class T> constexpr bool has_single_bit(T a) { return popcount(a) == 1; }
template <class T, size_t N> struct array {
    T __items[N];
    constexpr size_t size() const { return N; }
    T *data() { return __items; }
    T &operator[](size_t index) { return __items[index]; }
};

// Its operator<< competes with those that shift.
struct ostream {};

// Hosts give kernels their types through these.
template <class T, class A = void> struct vector { template <class... U> vector(U...); T *data(); const T *data() const; };
template <class T, class D = void> struct unique_ptr { template <class... U> unique_ptr(U...); remove_pointer_t<decay_t<T>> *get() const; };
template <class T> struct shared_ptr { template <class... U> shared_ptr(U...); remove_pointer_t<decay_t<T>> *get() const; };
}

constexpr int __builtin_popcount(unsigned a) { return std::popcount(a); }
constexpr int __builtin_ctz(unsigned a) { return std::countr_zero(a); }
constexpr int __builtin_clz(unsigned a) { return 32 - std::bit_width(a); }

namespace thrust {
template <class T> struct device_ptr { T *get() const; };
template <class T> T *raw_pointer_cast(device_ptr<T>);
template <class T, class A = void> struct device_vector { template <class... U> device_vector(U...); device_ptr<T> data(); device_ptr<const T> data() const; };
template <class T, class A = void> struct host_vector : ::std::vector<T> {};
}

namespace cuda {
namespace std {
using namespace ::std;
// Programs specialise these in both namespaces.
template <class T> struct tuple_size {};
template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <class T> struct tuple_size<const T> : tuple_size<T> {};
template <size_t I, class T> struct tuple_element {};
template <size_t I, class... T> struct tuple_element<I, tuple<T...>> : __nth<I, T...> {};
template <size_t I, class T> struct tuple_element<I, const T> { using type = const typename tuple_element<I, T>::type; };
template <size_t I, class T> using tuple_element_t = typename tuple_element<I, T>::type;
template <class T> constexpr size_t tuple_size_v = tuple_size<T>::value;
}
}
