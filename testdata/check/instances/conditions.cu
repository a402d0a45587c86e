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
