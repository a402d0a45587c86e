// What the tables' `performs` lines may say: the things that the block machine can do for an
// instruction or a special register. Each has its name and then its arguments, in order. The last
// may be a vector. Arguments that are left out at the end are absent.
#ifndef PTXTIDY_ISA_ACTIONS_H
#define PTXTIDY_ISA_ACTIONS_H

#define ISA_VALUE_ACTIONS(X)                                                                       \
    X(NO_ACTION, "nothing", "")                                                                    \
    X(CALCULATES, "calculates", "a b c d")                                                         \
    X(MAPS_ADDRESS, "maps_address", "address rank")                                                \
    X(GIVES_OWNER, "gives_owner", "address")                                                       \
    X(TESTS_WINDOW, "tests_window", "address")                                                     \
    X(GIVES_THREAD_INDEX, "gives_thread_index", "")                                                \
    X(GIVES_BLOCK_SHAPE, "gives_block_shape", "")                                                  \
    X(GIVES_BLOCK_INDEX, "gives_block_index", "")                                                  \
    X(GIVES_GRID_SHAPE, "gives_grid_shape", "")                                                    \
    X(GIVES_CLUSTER_INDEX, "gives_cluster_index", "")                                              \
    X(GIVES_CLUSTER_COUNT, "gives_cluster_count", "")                                              \
    X(GIVES_CLUSTER_POSITION, "gives_cluster_position", "")                                        \
    X(GIVES_CLUSTER_SHAPE, "gives_cluster_shape", "")                                              \
    X(GIVES_CLUSTER_RANK, "gives_cluster_rank", "")                                                \
    X(GIVES_CLUSTER_SIZE, "gives_cluster_size", "")                                                \
    X(GIVES_DYNAMIC_SIZE, "gives_dynamic_size", "")                                                \
    X(GIVES_LANE, "gives_lane", "")                                                                \
    X(GIVES_LANE_MASK, "gives_lane_mask", "true_for")                                              \
    X(GIVES_ACTIVE_LANES, "gives_active_lanes", "")

// `order` is 0 for a weak access, 1 if it is volatile, 2 if relaxed, 3 if it acquires or releases.
#define ISA_MEMORY_ACTIONS(X)                                                                      \
    X(LOADS, "loads", "address bits order is_signed")                                              \
    X(STORES, "stores", "address bits order values")                                               \
    X(UPDATES, "updates", "address bits order b c")                                                \
    X(LOADS_ROWS, "loads_rows", "address rows")                                                    \
    X(STORES_ROWS, "stores_rows", "address rows transposed values")                                \
    X(LOADS_TILE, "loads_tile", "address bits stride lines length")                                \
    X(STORES_TILE, "stores_tile", "address bits stride lines length values")                       \
    X(FILLS, "fills", "address size")

#define ISA_ASYNC_ACTIONS(X)                                                                       \
    X(COPIES_ASYNC, "copies_async", "destination source size")                                     \
    X(COPIES_BULK, "copies_bulk", "destination source size mbarrier blocks is_atomic")             \
    X(LOADS_TENSOR, "loads_tensor", "destination mbarrier blocks is_pair")                         \
    X(STORES_TENSOR, "stores_tensor", "source")                                                    \
    X(STORES_ASYNC, "stores_async", "address mbarrier size is_atomic")                             \
    X(ASKS_FOR_WORK, "asks_for_work", "response mbarrier to_all_blocks")                           \
    X(COMMITS, "commits", "")                                                                      \
    X(AWAITS, "awaits", "pending")                                                                 \
    X(ARRIVES_AFTER_COPIES, "arrives_after_copies", "mbarrier counts")                             \
    X(ARRIVES_AFTER_PRODUCTS, "arrives_after_products", "mbarrier blocks")                         \
    X(MULTIPLIES_TO_REGISTERS, "multiplies_to_registers",                                          \
      "a b bits transposes_a transposes_b columns is_sparse")                                      \
    X(MULTIPLIES_TO_COLUMNS, "multiplies_to_columns", "a b bits shape d is_pair is_sparse")        \
    X(COPIES_TO_COLUMNS, "copies_to_columns", "address matrix")                                    \
    X(ALLOCATES_COLUMNS, "allocates_columns", "address columns")                                   \
    X(LOADS_COLUMNS, "loads_columns", "address columns lanes")                                     \
    X(STORES_COLUMNS, "stores_columns", "address columns lanes")

#define ISA_SYNC_ACTIONS(X)                                                                        \
    X(SYNCS_BLOCK, "syncs_block", "barrier threads vote")                                          \
    X(ARRIVES_IN_BLOCK, "arrives_in_block", "barrier threads")                                     \
    X(ARRIVES_IN_CLUSTER, "arrives_in_cluster", "")                                                \
    X(AWAITS_CLUSTER, "awaits_cluster", "")                                                        \
    X(TAKES_REGISTERS, "takes_registers", "count")                                                 \
    X(GIVES_UP_REGISTERS, "gives_up_registers", "count")                                           \
    X(FENCES, "fences", "")                                                                        \
    X(INITIALISES_MBARRIER, "initialises_mbarrier", "mbarrier count")                              \
    X(INVALIDATES_MBARRIER, "invalidates_mbarrier", "mbarrier")                                    \
    X(EXPECTS_BYTES, "expects_bytes", "mbarrier may_be_remote bytes")                              \
    X(COMPLETES_BYTES, "completes_bytes", "mbarrier may_be_remote bytes")                          \
    X(ARRIVES, "arrives", "mbarrier may_be_remote bytes count")                                    \
    X(ARRIVES_AND_DROPS, "arrives_and_drops", "mbarrier may_be_remote bytes count")                \
    X(TESTS_STATE, "tests_state", "mbarrier state")                                                \
    X(TESTS_PARITY, "tests_parity", "mbarrier parity")

#define ISA_WARP_ACTIONS(X)                                                                        \
    X(SYNCS_WARP, "syncs_warp", "mask")                                                            \
    X(SHUFFLES_BY_INDEX, "shuffles_by_index", "mask a lane clamp")                                 \
    X(SHUFFLES_UP, "shuffles_up", "mask a lane clamp")                                             \
    X(SHUFFLES_DOWN, "shuffles_down", "mask a lane clamp")                                         \
    X(SHUFFLES_BY_XOR, "shuffles_by_xor", "mask a lane clamp")                                     \
    X(COLLECTS, "collects", "mask a")                                                              \
    X(REDUCES, "reduces", "mask a")                                                                \
    X(FINDS_EQUALS, "finds_equals", "mask a")                                                      \
    X(PICKS_LANE, "picks_lane", "mask")

#define ISA_CONTROL_ACTIONS(X)                                                                     \
    X(JUMPS, "jumps", "label")                                                                     \
    X(JUMPS_BY_INDEX, "jumps_by_index", "index labels")                                            \
    X(CALLS, "calls", "")                                                                          \
    X(RETURNS, "returns", "")                                                                      \
    X(EXITS, "exits", "")                                                                          \
    X(TRAPS, "traps", "")

#define ISA_ACTIONS(X)                                                                             \
    ISA_VALUE_ACTIONS(X)                                                                           \
    ISA_MEMORY_ACTIONS(X)                                                                          \
    ISA_ASYNC_ACTIONS(X)                                                                           \
    ISA_SYNC_ACTIONS(X)                                                                            \
    ISA_WARP_ACTIONS(X)                                                                            \
    ISA_CONTROL_ACTIONS(X)

#define ISA_ACTION_ID(id, name, arguments) ACTION_##id,

typedef enum { ISA_ACTIONS(ISA_ACTION_ID) ISA_ACTION_COUNT } IsaAction;

#endif
