//! flags: --target=sm_90a
// Pointers to __shared__ variables are followed, and a kernel with no hidden PTX is judged whole.
void unknown();

__global__ void pointers(unsigned *cell, unsigned i)
{
    __shared__ unsigned tile[32], one;
    __shared__ unsigned *stored;
    unsigned *row = tile + i;
    unsigned offset = __cvta_generic_to_shared(row);
    asm volatile("st.u32 [%0], 1;" : : "l"(&tile[i]));
    asm volatile("st.shared.u32 [%0], 1;" : : "r"(offset));
    asm volatile("st.global.u32 [%0], 1;" : : "l"(stored));
    asm volatile("st.global.u32 [%0], 1;" : : "l"(&stored[i]));
    asm volatile("st.global.u32 [%0], 1;" : : "l"(cell + tile[i]));
    asm volatile("st.shared.u32 [%0], 1;" : : "l"(&tile[i] - tile));
    asm volatile("{ .reg .u64 t; cvta.to.shared.u64 t, %0; st.shared.u32 [t], 1; }" : : "l"(row));
    asm volatile("st.shared.u32 [%0], 1;" : : "l"(&one)); //! warning wrong-address-space
    asm volatile("st.shared.u32 [%0+4], 1;" : : "l"(row)); //! warning wrong-address-space
    asm volatile("st.shared.u32 [%0], 1;" : : "r"((unsigned)(size_t)tile)); //! warning wrong-address-space
    asm volatile("st.u32 [%0], 1;" : : "l"(__cvta_generic_to_shared(tile))); //! warning wrong-address-space
}

struct Tile { unsigned *source, cells[4][4]; };

__global__ void stored_pointers(unsigned i)
{
    __shared__ unsigned *rows[8];
    __shared__ Tile tile, tiles[2];
    asm volatile("st.global.u32 [%0], 1;" : : "l"(&rows[i][1]));
    asm volatile("st.global.u32 [%0], 1;" : : "l"(&tile.source[i]));
    asm volatile("st.global.u32 [%0], 1;" : : "l"((tiles + 1)->source));
    asm volatile("st.global.u32 [%0], 1;" : : "l"(&tile.cells[i][1])); //! warning wrong-address-space
    asm volatile("st.global.u64 [%0], 0;" : : "l"(&tiles[i].source)); //! warning wrong-address-space
}

__device__ void only_starts(unsigned to, const void *from)
{
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" : : "r"(to), "l"(from));
}

__global__ void may_wait_elsewhere(unsigned to, const void *from)
{
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" : : "r"(to), "l"(from));
    unknown();
}

__global__ void waits_on_the_next_round(unsigned to, const void *from)
{
    for (int i = 0; i < 8; i++) {
        asm volatile("cp.async.wait_group 0;");
        asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" : : "r"(to), "l"(from));
        asm volatile("cp.async.commit_group;");
    }
}

__global__ void never_waits(unsigned to, const void *from)
{
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" : : "r"(to), "l"(from)); //! warning missing-wait
    asm volatile("cp.async.commit_group;");
    __syncthreads();
}

__global__ void never_sets_up()
{
    __shared__ unsigned long long gate;
    unsigned address = __cvta_generic_to_shared(&gate);
    asm volatile("mbarrier.arrive.shared.b64 _, [%0];" : : "r"(address)); //! warning missing-mbarrier-init
}

__global__ void never_fences(unsigned *cell)
{
    __shared__ unsigned tile[32];
    tile[threadIdx.x] = 1;
    __syncthreads();
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 128;" //! warning missing-proxy-fence
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
                 : : "l"(cell), "l"(__cvta_generic_to_shared(tile)) : "memory");
}

__device__ void one_lane()
{
    asm volatile("{ .reg .pred p; elect.sync _|p, -1; @!p bra done;"
                 "bar.sync 0;" //! warning partial-warp
                 "done: }");
}
