//! flags: --target=sm_80
// A condition keeps its branch if it depends on the thread, by whatever way. If the compiler can
// fold it, the branch may never be assembled.
#define NEWER asm volatile("griddepcontrol.wait;" ::: "memory")
#include <assert.h>

__device__ void set(int &to, int value) { to = value; }
__global__ void by_reference(int n)
{
    int varying = 0, fixed = n;
    set(varying, n);
    set(fixed, 0);
    if (varying) NEWER; //! error needs-target
    if (fixed) NEWER;
}

struct Task {
    int &count;
    const int &limit;
    int turn;
    __device__ Task(int &count, const int &limit, int turn) : count(count), limit(limit), turn(turn) {}
};
struct Step : Task {
    int lane;
    __device__ Step(int lane, Task &task) : Task(task), lane(lane) {}
};
__device__ void plan(Task task)
{
    if (blockIdx.x > 7) {
        task.count = -1;
        return;
    }
    task.count = task.limit / 64;
}
__device__ void run(Step step)
{
    if (step.lane == 3) NEWER; //! error needs-target
    if (step.count > 9) NEWER; //! error needs-target
    if (step.turn) NEWER;
}
__global__ void by_reference_field(int n)
{
    int count = -1;
    Task task{count, n, 0};
    plan(task);
    if (count < 0)
        return;
    run({(int)threadIdx.x, task});
}

struct Pair { int first, second; };
__device__ Pair make(int first, int second) { return {first, second}; }
__global__ void by_aggregate(Pair given)
{
    Pair made = make(threadIdx.x, 0);
    if (made.first) NEWER; //! error needs-target
    if (made.second) NEWER;
    given.first = 0;
    if (given.first) NEWER;
    if (given.second) NEWER; //! error needs-target
    int &alias = made.first;
    alias = 0;
    if (made.first) NEWER;
}

struct Counter {
    int value = 0;
    __device__ void add(int step) { this->value += step; }
    __device__ void clear() { value = 0; }
    __device__ bool is_even() const { return value % 2 == 0; }
};
__global__ void by_member(int n)
{
    Counter moved, still, cleared;
    moved.add(n);
    still.add(1);
    cleared.add(n);
    cleared.clear();
    if (moved.is_even()) NEWER; //! error needs-target
    if (still.is_even()) NEWER;
    if (!cleared.is_even()) NEWER;
}

__device__ bool is_late() { if (blockIdx.x > 7) return true; return false; }
__global__ void by_branch(int n)
{
    int clamped = n, one_sided = 0, left_behind = 0;
    if (clamped > 5)
        clamped = 5;
    if (clamped == 2) NEWER; //! error needs-target
    if (threadIdx.x)
        one_sided = n;
    else if (one_sided)
        NEWER;
    if (is_late()) NEWER; //! error needs-target
    if (threadIdx.y) {
        left_behind = n;
        return;
    }
    if (left_behind) NEWER;
}

__global__ void by_sign(int n)
{
    int lane = threadIdx.x;
    if (lane < 0) NEWER;
    if (lane >= 0 && lane < n) NEWER; //! error needs-target
    if (lane < 0) return;
    NEWER; //! error needs-target
}

// Nothing is assembled after a call that never returns. To nvcc, a trap does return.
__device__ void spin() { for (;;) asm volatile(""); }
__device__ void spin_deeper() { spin(); }
__device__ void spin_if(bool is_wrong) { if (is_wrong) do asm volatile(""); while (1); }
__device__ void trap() { __trap(); }
__device__ void newer() { NEWER; }
__global__ void after_endless_call() { spin_deeper(); NEWER; newer(); }
__global__ void after_constant_flag() { spin_if(true); NEWER; }
__global__ void after_varying_flag(int n) { spin_if(n > 3); NEWER; } //! error needs-target
__global__ void after_endless_loop() { while (true) {} NEWER; }
__global__ void after_unreachable() { __builtin_unreachable(); NEWER; }
__global__ void after_trap() { trap(); NEWER; } //! error needs-target
__global__ void after_assertion() { assert(false); NEWER; } //! error needs-target

__device__ int flag;
__constant__ int mode;
__device__ const int never = 0;
__global__ void by_memory(int *p, float x)
{
    if (flag) NEWER; //! error needs-target
    if (mode == 1) NEWER; //! error needs-target
    if (never) NEWER;
    if (atomicAdd(p, 1) == 5) NEWER; //! error needs-target
    if (expf(x) > 1.5F) NEWER; //! error needs-target
    if (expf(0) > 1.5F) NEWER;
}

__global__ void by_turn(int *p, int n)
{
    for (int i = 0; i < n; i++)
        if (i > 0) NEWER; //! error needs-target
    for (int i = 0; i < 4; i++) {
        if (i == 0) NEWER; //! error needs-target
        if (i == 3) NEWER; //! error needs-target
        if (i == 4) NEWER;
    }
    for (int i = 0; i < 4; i++) {
        if (i == 2) break;
        if (i == 3) NEWER;
    }
    for (int i = 0; i < 4; i++) {
        if (i == 3) NEWER;
        i++;
    }
    int pair[] = {p[0], p[1]};
    for (int each : pair) NEWER; //! error needs-target
}

__device__ void for_version(int version)
{
    if (version == 90) NEWER; //! error needs-target
    if (version == 100) NEWER;
}
__device__ void passed() { NEWER; } //! error needs-target
template <class F> __device__ void call(F function) { function(); }
struct Scope {
    __device__ ~Scope() { NEWER; } //! error needs-target
    friend __device__ void touch(const Scope &) { NEWER; } //! error needs-target
    __device__ void take(int) { NEWER; } //! error needs-target
};
struct Inner : Scope {
    using Scope::take;
    __device__ void take(float) { NEWER; }
};
__global__ void by_argument(Inner *inner)
{
    for_version(90);
    call(passed);
    Scope scope;
    touch(scope);
    inner->take(1);
}

// A statement that is not volatile goes if nothing uses its result.
#define RANK(to) asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(to))
__device__ int unused_rank() { int rank; RANK(rank); return rank; }
__device__ int used_rank() { int rank; RANK(rank); return rank; } //! error needs-target
__global__ void by_use(int *p)
{
    int first = unused_rank(), ignored = used_rank(), third, fourth;
    (void)ignored;
    RANK(third);
    RANK(fourth); //! error needs-target
    if constexpr (sizeof(int) == 2)
        *p = first + third;
    *p = used_rank() + fourth;
}

__global__ void by_endless_turn(int n)
{
    for (int turn = 0; true; turn++) {
        int count = turn == 0 ? n : -1;
        if (count < 0) break;
        NEWER; //! error needs-target
    }
}

// A member operator beats those that would convert its object, and a base's argument is no friend.
template <class Derived> struct Adaptor { __device__ void operator+(int) const { NEWER; } }; //! error needs-target
struct Cursor : Adaptor<Cursor> { __device__ operator float() const { return 0; } };
struct Number { __device__ Number(float) {} template <class T> __device__ Number(T *) {} };
__device__ void operator+(const Number &, const Number &) { NEWER; }
__global__ void by_operator(Cursor cursor) { cursor + 1; }

// The compiler knows the bounds of a counter, and drops what only feeds an unused variable.
__device__ int dropped_rank() { int rank; RANK(rank); return rank; }
template <int Stages> __global__ void by_bounds(int *p, int n)
{
    for (int i = Stages; i < n; i++) if (i == 0) NEWER;
    for (int i = 0; i < n && i < Stages; i++) if (i > 0) NEWER;
    for (int i = 0; i < min(n, Stages); i++) if (i > 0) NEWER;
    for (int i = 0;; i++) { if (i >= Stages) break; if (i > 0) NEWER; }
    if (make_int2(n, 0).y) NEWER;
    dropped_rank();
    const int rank = dropped_rank();
    bool leads = rank == 0;
    *p = Stages > 1 ? leads : 0;
}
template __global__ void by_bounds<1>(int *, int);
