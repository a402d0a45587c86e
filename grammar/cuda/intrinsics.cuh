// What CUDA's intrinsics and libcu++'s wrappers compile to, since their headers are not read.
//
// Each function has the least demanding form of its instruction, which is enough to tell its targets
// and its effects. This is shorthand and not quite C++:
//  - a name that ends in _ stands for all longer names that start with it;
//  - an operand that is not declared is any value, and a function with asm returns any value;
//  - __has_instruction is never known: the toolkit has other code for older GPUs.

inline void __pipeline_memcpy_async(void *to, const void *from, ...) {
    if (__has_instruction) asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" :: "l"(__cvta_generic_to_shared(to)), "l"(from), "n"(size));
}
inline void __pipeline_commit() { if (__has_instruction) asm volatile("cp.async.commit_group;"); }
inline void __pipeline_wait_prior(...) { if (__has_instruction) asm volatile("cp.async.wait_group %0;" :: "n"(pending)); }
inline void __pipeline_arrive_on(void *barrier) {
    if (__has_instruction) asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" :: "l"(__cvta_generic_to_shared(barrier)));
}

using __mbarrier_t = uint64_t; using __mbarrier_token_t = uint64_t;
inline void __mbarrier_init(void *barrier, ...) {
    if (__has_instruction) asm volatile("mbarrier.init.shared.b64 [%0], %1;" :: "l"(__cvta_generic_to_shared(barrier)), "r"(count));
}
inline void __mbarrier_inval(void *barrier) {
    if (__has_instruction) asm volatile("mbarrier.inval.shared.b64 [%0];" :: "l"(__cvta_generic_to_shared(barrier)));
}
inline uint64_t __mbarrier_arrive(const void *barrier) {
    if (__has_instruction) asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(state) : "l"(__cvta_generic_to_shared(barrier)));
}
inline uint64_t __mbarrier_arrive_and_drop(const void *barrier) {
    if (__has_instruction) asm volatile("mbarrier.arrive_drop.shared.b64 %0, [%1];" : "=l"(state) : "l"(__cvta_generic_to_shared(barrier)));
}
inline bool __mbarrier_test_wait(const void *barrier, ...) {
    if (__has_instruction) asm volatile("{ .reg .pred done; mbarrier.test_wait.shared.b64 done, [%0], %1; }" :: "l"(__cvta_generic_to_shared(barrier)), "l"(state));
}
inline bool __mbarrier_test_wait_parity(const void *barrier, ...) { return __mbarrier_test_wait(barrier); }
inline bool __mbarrier_try_wait(const void *barrier, ...) { return __mbarrier_test_wait(barrier); }
inline bool __mbarrier_try_wait_parity(const void *barrier, ...) { return __mbarrier_test_wait(barrier); }

template <class T> T __reduce_add_sync(unsigned, T) { asm volatile("redux.sync.add.u32 %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask)); }
template <class T> T __reduce_min_sync(unsigned, T) { asm volatile("redux.sync.min.u32 %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask)); }
template <class T> T __reduce_max_sync(unsigned, T) { asm volatile("redux.sync.max.u32 %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask)); }
inline unsigned __reduce_and_sync(...) { asm volatile("redux.sync.and.b32 %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask)); }
inline unsigned __reduce_or_sync(...) { asm volatile("redux.sync.or.b32 %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask)); }
inline unsigned __reduce_xor_sync(...) { asm volatile("redux.sync.xor.b32 %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask)); }
inline unsigned __match_any_sync(...) { asm volatile("match.any.sync.b32 %0, %1, %2;" : "=r"(result) : "r"(value), "r"(mask)); }
inline void __nanosleep(...) { asm volatile("nanosleep.u32 %0;" :: "r"(time)); }
inline float2 atomicAdd(float2 *to, float2) { asm volatile("red.global.add.v2.f32 [%0], {%1, %2};" :: "l"(to), "f"(x), "f"(y)); }
inline float4 atomicAdd(float4 *to, float4) { asm volatile("red.global.add.v4.f32 [%0], {%1, %2, %3, %4};" :: "l"(to), "f"(x), "f"(y), "f"(z), "f"(w)); }
inline float2 __fadd2_(...) { asm("add.f32x2 %0, %1, %2;" : "=l"(result) : "l"(a), "l"(b)); }
inline float2 __fmul2_(...) { asm("mul.f32x2 %0, %1, %2;" : "=l"(result) : "l"(a), "l"(b)); }
inline float2 __ffma2_(...) { asm("fma.rn.f32x2 %0, %1, %2, %3;" : "=l"(result) : "l"(a), "l"(b), "l"(c)); }

inline void cudaGridDependencySynchronize() { asm volatile("griddepcontrol.wait;"); }
inline void cudaTriggerProgrammaticLaunchCompletion() { asm volatile("griddepcontrol.launch_dependents;"); }
inline void __threadfence_cluster() { asm volatile("fence.sc.cluster;"); }
inline void __cluster_barrier_arrive() { asm volatile("barrier.cluster.arrive;"); }
inline void __cluster_barrier_arrive_relaxed() { asm volatile("barrier.cluster.arrive.relaxed;"); }
inline void __cluster_barrier_wait() { asm volatile("barrier.cluster.wait;"); }
inline void *__cluster_map_shared_rank(...) { asm("mapa.u64 %0, %1, %2;" : "=l"(result) : "l"(address), "r"(rank)); }
inline unsigned __cluster_query_shared_rank(...) { asm("getctarank.u64 %0, %1;" : "=r"(result) : "l"(address)); }
inline unsigned __clusterRelativeBlockRank() { asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(result)); }
inline unsigned __clusterSizeInBlocks() { asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(result)); }
inline dim3 __clusterRelativeBlockIdx() { asm("mov.u32 %0, %%cluster_ctaid.x;" : "=r"(result)); }
inline dim3 __clusterDim() { asm("mov.u32 %0, %%cluster_nctaid.x;" : "=r"(result)); }
inline dim3 __clusterIdx() { asm("mov.u32 %0, %%clusterid.x;" : "=r"(result)); }
inline dim3 __clusterGridDimInClusters() { asm("mov.u32 %0, %%nclusterid.x;" : "=r"(result)); }

// These have no effect that a rule asks about.
namespace nvcuda { namespace wmma {
template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment : __unknown {};
void fill_fragment(...); void load_matrix_sync(...); void store_matrix_sync(...); void mma_sync(...);
} }

namespace cooperative_groups {
struct __group {
    void sync() const;
    unsigned thread_rank() const { return threadIdx.x; }
};
struct thread_block : __group {
    unsigned size() const { return blockDim.x; }
    unsigned num_threads() const { return blockDim.x; }
};
struct grid_group : thread_block {};
template <unsigned N, class Parent = void> struct thread_block_tile : __group {
    unsigned meta_group_rank() const { return threadIdx.x; }
    template <class T> T shfl(T value, ...) const { return value; }
    template <class T> T shfl_down(T value, ...) const { return value; }
    template <class T> T shfl_xor(T value, ...) const { return value; }
};
struct cluster_group : __group {
    static void sync() { __cluster_barrier_arrive(); __cluster_barrier_wait(); }
    static unsigned block_rank() { return __clusterRelativeBlockRank(); }
    static unsigned num_blocks() { return __clusterSizeInBlocks(); }
    template <class T> static T *map_shared_rank(T *address, int rank) { return __cluster_map_shared_rank(address, rank); }
};
thread_block this_thread_block(); grid_group this_grid(); cluster_group this_cluster();
template <unsigned N, class Parent> thread_block_tile<N, Parent> tiled_partition(const Parent &);
template <class Group> void sync(const Group &group) { group.sync(); }
}

namespace cuda {
namespace ptx {
struct space_global_t {}; constexpr space_global_t space_global = {};
struct space_shared_t {}; constexpr space_shared_t space_shared = {};
struct space_cluster_t {}; constexpr space_cluster_t space_cluster = {};
struct scope_cta_t {}; constexpr scope_cta_t scope_cta = {};
struct scope_cluster_t {}; constexpr scope_cluster_t scope_cluster = {};
struct scope_gpu_t {}; constexpr scope_gpu_t scope_gpu = {};
struct scope_sys_t {}; constexpr scope_sys_t scope_sys = {};
template <int N> using n32_t = ::std::integral_constant<int, N>;

template <class Space> void cp_async_bulk(space_global_t, Space, void *to, const void *from, ...) {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" :: "l"(to), "l"(__cvta_generic_to_shared(from)), "r"(size));
}
template <class Space, class Size> void cp_async_bulk(space_shared_t, Space, void *to, const void *from, Size size, void *barrier, ...) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" :: "l"(__cvta_generic_to_shared(to)), "l"(source), "r"(bytes), "l"(__cvta_generic_to_shared(barrier)));
}
template <class Space, class Size> void cp_async_bulk(space_cluster_t, Space, void *to, const void *from, Size size, void *barrier, ...) {
    cp_async_bulk(space_shared, space_global, to, from, size, barrier);
}
template <class Space, class At> void cp_async_bulk_tensor(space_global_t, Space, const void *map, const At &, const void *from) {
    asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.tile.bulk_group [%0, {%1}], [%2];" :: "l"(map), "r"(x), "l"(__cvta_generic_to_shared(from)));
}
template <class To, class From, class At> void cp_async_bulk_tensor(To, From, void *to, const void *map, const At &, void *barrier, ...) {
    asm volatile("cp.async.bulk.tensor.1d.shared::cluster.global.tile.mbarrier::complete_tx::bytes [%0], [%1, {%2}], [%3];" :: "l"(__cvta_generic_to_shared(to)), "l"(map), "r"(x), "l"(__cvta_generic_to_shared(barrier)));
}
template <class Space, class Operation> void cp_reduce_async_bulk(space_global_t, Space, Operation, void *to, const void *from, ...) {
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%0], [%1], %2;" :: "l"(to), "l"(__cvta_generic_to_shared(from)), "r"(size));
}
inline void cp_reduce_async_bulk(space_cluster_t, ...) {
    asm volatile("cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes.add.u32 [%0], [%1], %2, [%3];" :: "r"(to), "r"(from), "r"(size), "r"(barrier));
}
template <class To, class From, class Operation, class At> void cp_reduce_async_bulk_tensor(To, From, Operation, const void *map, const At &, const void *from) {
    asm volatile("cp.reduce.async.bulk.tensor.1d.global.shared::cta.add.tile.bulk_group [%0, {%1}], [%2];" :: "l"(map), "r"(x), "l"(__cvta_generic_to_shared(from)));
}
inline void cp_async_bulk_commit_group() { asm volatile("cp.async.bulk.commit_group;"); }
template <class N> void cp_async_bulk_wait_group(N) { asm volatile("cp.async.bulk.wait_group %0;" :: "n"(N::value)); }
template <class N> void cp_async_bulk_wait_group_read(N) { asm volatile("cp.async.bulk.wait_group.read %0;" :: "n"(N::value)); }
inline void cp_async_mbarrier_arrive(void *barrier) { asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" :: "l"(__cvta_generic_to_shared(barrier))); }
inline void cp_async_mbarrier_arrive_noinc(void *barrier) { asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" :: "l"(__cvta_generic_to_shared(barrier))); }
inline void st_async(...) { asm volatile("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %1, [%2];" :: "r"(to), "r"(value), "r"(barrier)); }
inline void red_async(...) { asm volatile("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%0], %1, [%2];" :: "r"(to), "r"(value), "r"(barrier)); }
inline void st_bulk(...) { asm volatile("st.bulk.weak.shared::cta [%0], %1, 0;" :: "r"(to), "l"(size)); }

template <class Order, class Scope> void fence(Order, Scope) {
    if constexpr (::std::is_same_v<Scope, scope_cluster_t>) asm volatile("fence.acq_rel.cluster;");
    else asm volatile("fence.acq_rel.cta;");
}
inline void fence_mbarrier_init(...) { asm volatile("fence.mbarrier_init.release.cluster;"); }
inline void fence_proxy_alias() { asm volatile("fence.proxy.alias;"); }
inline void fence_proxy_async(...) { asm volatile("fence.proxy.async;"); }
inline void fence_proxy_tensormap_generic(...) { asm volatile("fence.proxy.tensormap::generic.release.gpu;"); }
inline void barrier_cluster_arrive(...) { asm volatile("barrier.cluster.arrive;"); }
inline void barrier_cluster_wait(...) { asm volatile("barrier.cluster.wait;"); }

inline void mbarrier_init(void *barrier, ...) { asm volatile("mbarrier.init.shared.b64 [%0], %1;" :: "l"(__cvta_generic_to_shared(barrier)), "r"(count)); }
inline void mbarrier_inval(void *barrier) { asm volatile("mbarrier.inval.shared.b64 [%0];" :: "l"(__cvta_generic_to_shared(barrier))); }
inline uint64_t mbarrier_arrive(void *barrier) { asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(state) : "l"(__cvta_generic_to_shared(barrier))); }
inline uint64_t mbarrier_arrive(void *barrier, uint32_t count) {
    asm volatile("mbarrier.arrive.shared.b64 %0, [%1], %2;" : "=l"(state) : "l"(__cvta_generic_to_shared(barrier)), "r"(count));
}
template <class Order, class Scope, class Space> uint64_t mbarrier_arrive(Order, Scope, Space, void *barrier, ...) { return mbarrier_arrive(barrier, 1); }
inline uint64_t mbarrier_arrive_no_complete(void *barrier, ...) {
    asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], %2;" : "=l"(state) : "l"(__cvta_generic_to_shared(barrier)), "r"(count));
}
template <class Order, class Scope, class Space> uint64_t mbarrier_arrive_expect_tx(Order, Scope, Space, void *barrier, ...) {
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 %0, [%1], %2;" : "=l"(state) : "l"(__cvta_generic_to_shared(barrier)), "r"(bytes));
}
template <class Order, class Scope, class Space> void mbarrier_expect_tx(Order, Scope, Space, void *barrier, ...) {
    asm volatile("mbarrier.expect_tx.shared.b64 [%0], %1;" :: "l"(__cvta_generic_to_shared(barrier)), "r"(bytes));
}
inline bool mbarrier_test_wait(void *barrier, uint64_t state) {
    asm volatile("{ .reg .pred done; mbarrier.test_wait.shared.b64 done, [%0], %1; }" :: "l"(__cvta_generic_to_shared(barrier)), "l"(state));
}
template <class Order, class Scope> bool mbarrier_test_wait(Order, Scope, void *barrier, uint64_t state) { return mbarrier_test_wait(barrier, state); }
inline bool mbarrier_test_wait_parity(void *barrier, uint32_t parity) {
    asm volatile("{ .reg .pred done; mbarrier.test_wait.parity.shared.b64 done, [%0], %1; }" :: "l"(__cvta_generic_to_shared(barrier)), "r"(parity));
}
template <class Order, class Scope> bool mbarrier_test_wait_parity(Order, Scope, void *barrier, uint32_t parity) { return mbarrier_test_wait_parity(barrier, parity); }
inline bool mbarrier_try_wait(void *barrier, uint64_t state, uint32_t time = 0) {
    asm volatile("{ .reg .pred done; mbarrier.try_wait.shared.b64 done, [%0], %1; }" :: "l"(__cvta_generic_to_shared(barrier)), "l"(state));
}
template <class Order, class Scope> bool mbarrier_try_wait(Order, Scope, void *barrier, uint64_t state, ...) { return mbarrier_try_wait(barrier, state); }
inline bool mbarrier_try_wait_parity(void *barrier, uint32_t parity, uint32_t time = 0) {
    asm volatile("{ .reg .pred done; mbarrier.try_wait.parity.shared.b64 done, [%0], %1; }" :: "l"(__cvta_generic_to_shared(barrier)), "r"(parity));
}
template <class Order, class Scope> bool mbarrier_try_wait_parity(Order, Scope, void *barrier, uint32_t parity, ...) { return mbarrier_try_wait_parity(barrier, parity); }

inline bool elect_sync(...) { asm volatile("{ .reg .pred chosen; elect.sync _|chosen, %0; }" :: "r"(mask)); }
template <class N> void setmaxnreg_inc(N) { asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" :: "n"(N::value)); }
template <class N> void setmaxnreg_dec(N) { asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" :: "n"(N::value)); }
inline uint32_t getctarank(...) { asm("getctarank.shared::cluster.u32 %0, %1;" : "=r"(result) : "r"(address)); }
inline uint32_t get_sreg_cluster_() { asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(result)); }
inline uint32_t get_sreg_clusterid_() { asm("mov.u32 %0, %%clusterid.x;" : "=r"(result)); }
inline uint32_t get_sreg_nclusterid_() { asm("mov.u32 %0, %%nclusterid.x;" : "=r"(result)); }
inline unsigned get_sreg_laneid() { return threadIdx.x; }
inline void clusterlaunchcontrol_try_cancel(void *to, void *barrier) {
    asm volatile("clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 [%0], [%1];" :: "l"(__cvta_generic_to_shared(to)), "l"(__cvta_generic_to_shared(barrier)));
}
inline void clusterlaunchcontrol_try_cancel_multicast(...) {
    asm volatile("clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.multicast::cluster::all.b128 [%0], [%1];" :: "r"(to), "r"(barrier));
}
inline auto multimem_ld_reduce(...) { asm volatile("multimem.ld_reduce.global.add.u32 %0, [%1];" : "=r"(result) : "l"(from)); return __unknown; }
inline void multimem_st(...) { asm volatile("multimem.st.global.b32 [%0], %1;" :: "l"(to), "r"(value)); }
inline void multimem_red(...) { asm volatile("multimem.red.global.add.u32 [%0], %1;" :: "l"(to), "r"(value)); }
inline void tensormap_replace_(...) { asm volatile("tensormap.replace.tile.global_address.global.b1024.b64 [%0], %1;" :: "l"(map), "l"(value)); }
inline void tensormap_cp_fenceproxy(...) {
    asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;" :: "l"(to), "r"(from));
}

inline void tcgen05_alloc(...) { asm volatile("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], %1;" :: "r"(to), "r"(columns)); }
inline void tcgen05_dealloc(...) { asm volatile("tcgen05.dealloc.cta_group::1.sync.aligned.b32 %0, %1;" :: "r"(address), "r"(columns)); }
inline void tcgen05_relinquish_alloc_permit(...) { asm volatile("tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;"); }
template <class Group> void tcgen05_commit(Group, void *barrier, ...) {
    asm volatile("tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [%0];" :: "l"(__cvta_generic_to_shared(barrier)));
}
template <class Group> void tcgen05_commit_(Group group, void *barrier, ...) { tcgen05_commit(group, barrier); }
inline void tcgen05_mma(...) {
    asm volatile("tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, 1;" :: "r"(d), "l"(a), "l"(b), "r"(description));
}
inline void tcgen05_mma_(...) { tcgen05_mma(); }
inline void tcgen05_cp_(...) { asm volatile("tcgen05.cp.cta_group::1.128x256b [%0], %1;" :: "r"(to), "l"(from)); }
inline void tcgen05_shift_down(...) { asm volatile("tcgen05.shift.cta_group::1.down [%0];" :: "r"(address)); }
inline void tcgen05_ld_(...) { asm volatile("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1];" : "=r"(result) : "r"(from)); }
inline void tcgen05_st_(...) { asm volatile("tcgen05.st.sync.aligned.32x32b.x1.b32 [%0], {%1};" :: "r"(to), "r"(value)); }
inline void tcgen05_wait_ld() { asm volatile("tcgen05.wait::ld.sync.aligned;"); }
inline void tcgen05_wait_st() { asm volatile("tcgen05.wait::st.sync.aligned;"); }
inline void tcgen05_fence_before_thread_sync() { asm volatile("tcgen05.fence::before_thread_sync;"); }
inline void tcgen05_fence_after_thread_sync() { asm volatile("tcgen05.fence::after_thread_sync;"); }
}

enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread = 10 };
template <thread_scope Scope, class Completion = void> struct barrier;
// Only this one is an mbarrier.
template <> struct barrier<thread_scope_block> {
    using arrival_token = uint64_t;
    uint64_t __state;
    uint64_t arrive(...) { return __mbarrier_arrive(this); }
    void arrive_and_wait() { __mbarrier_arrive(this); }
    void arrive_and_drop() { __mbarrier_arrive_and_drop(this); }
    void wait(...) const { __mbarrier_test_wait(this); }
    void wait_parity(...) const { __mbarrier_test_wait(this); }
};
inline void init(barrier<thread_scope_block> *barrier, ...) { __mbarrier_init(barrier); }

namespace device {
using __barrier = barrier<thread_scope_block>;
inline uint64_t *barrier_native_handle(__barrier &barrier) { return &barrier.__state; }
inline uint64_t barrier_arrive_tx(__barrier &barrier, ...) { return ptx::mbarrier_arrive_expect_tx(0, 0, 0, &barrier); }
inline void barrier_expect_tx(__barrier &barrier, ...) { ptx::mbarrier_expect_tx(0, 0, 0, &barrier); }
template <class Size> void memcpy_async_tx(void *to, const void *from, Size, __barrier &barrier) {
    ptx::cp_async_bulk(ptx::space_shared, ptx::space_global, to, from, 0, &barrier);
}

namespace experimental {
inline void fence_proxy_async_shared_cta() { ptx::fence_proxy_async(); }
inline void cp_async_bulk_commit_group() { ptx::cp_async_bulk_commit_group(); }
template <int N> void cp_async_bulk_wait_group_read() { ptx::cp_async_bulk_wait_group_read(ptx::n32_t<N>()); }
inline void cp_async_bulk_global_to_shared(void *to, const void *from, uint32_t, __barrier &barrier) { memcpy_async_tx(to, from, 0, barrier); }
inline void cp_async_bulk_shared_to_global(void *to, const void *from, uint32_t) { ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, to, from); }
inline void __load_tile(void *to, __barrier &barrier) { ptx::cp_async_bulk_tensor(0, 0, to, 0, 0, &barrier); }
inline void __store_tile(const void *from) { ptx::cp_async_bulk_tensor(ptx::space_global, 0, 0, 0, from); }
inline void cp_async_bulk_tensor_1d_global_to_shared(void *to, const void *, int, __barrier &barrier) { __load_tile(to, barrier); }
inline void cp_async_bulk_tensor_2d_global_to_shared(void *to, const void *, int, int, __barrier &barrier) { __load_tile(to, barrier); }
inline void cp_async_bulk_tensor_3d_global_to_shared(void *to, const void *, int, int, int, __barrier &barrier) { __load_tile(to, barrier); }
inline void cp_async_bulk_tensor_4d_global_to_shared(void *to, const void *, int, int, int, int, __barrier &barrier) { __load_tile(to, barrier); }
inline void cp_async_bulk_tensor_5d_global_to_shared(void *to, const void *, int, int, int, int, int, __barrier &barrier) { __load_tile(to, barrier); }
inline void cp_async_bulk_tensor_1d_shared_to_global(const void *, int, const void *from) { __store_tile(from); }
inline void cp_async_bulk_tensor_2d_shared_to_global(const void *, int, int, const void *from) { __store_tile(from); }
inline void cp_async_bulk_tensor_3d_shared_to_global(const void *, int, int, int, const void *from) { __store_tile(from); }
inline void cp_async_bulk_tensor_4d_shared_to_global(const void *, int, int, int, int, const void *from) { __store_tile(from); }
inline void cp_async_bulk_tensor_5d_shared_to_global(const void *, int, int, int, int, int, const void *from) { __store_tile(from); }
}
}
}
