#include "driver/triton.h"

#include <jansson.h>

#include "base/file.h"
#include "target/target.h"

// Triton's own has a few kilobytes.
enum { LARGEST_FILE = 1 << 20 };

static const TritonKernel NONE = {""};

typedef struct {
    char name[1024];
    double warps, shared, cluster[3];
} Metadata;

// Nothing here may jump, since jansson's memory is in no arena.
static bool read_metadata(Slice json, Metadata *read)
{
    const char *name;
    double *cluster = read->cluster;
    json_t *root = json_loadb(json.bytes, json.length, JSON_DECODE_INT_AS_REAL, NULL);
    bool is_triton = json_unpack(root, "{s:s, s:F, s:F}", "name", &name, "num_warps", &read->warps,
                                 "shared", &read->shared) == 0 &&
                     strlen(name) < sizeof read->name;
    if (is_triton) {
        memcpy(read->name, name, strlen(name) + 1);
        // Later releases have no cluster_dims, and lay the blocks out in a row.
        json_unpack(root, "{s:F}", "num_ctas", &cluster[0]);
        if (json_is_array(json_object_get(root, "cluster_dims")))
            json_unpack(root, "{s:[FFF]}", "cluster_dims", &cluster[0], &cluster[1], &cluster[2]);
    }
    json_decref(root);
    return is_triton;
}

const TritonKernel *triton_parse(Arena *arena, const char *path, Slice json)
{
    Metadata read = {.cluster = {1, 1, 1}};
    if (json.length > LARGEST_FILE || !read_metadata(json, &read))
        return &NONE;
    // A shape that no GPU could launch is refused here, and so is left to be inferred.
    TritonKernel kernel = {string_copy(arena, read.name)};
    launch_set(arena, &kernel.launch, "block",
               string_format(arena, "%.0f", read.warps * NVIDIA_WARP_WIDTH), path);
    launch_set(
        arena, &kernel.launch, "cluster",
        string_format(arena, "%.0f,%.0f,%.0f", read.cluster[0], read.cluster[1], read.cluster[2]),
        path);
    // The autotuner also compiles kernels that need more than any GPU has. Run with less, they
    // would seem to leave their memory, so the machine must learn the true size and skip them.
    if (read.shared >= 0) {
        kernel.launch.shared = (uint32_t)MIN(read.shared, UINT32_MAX);
        kernel.launch.shared_origin = path;
    }
    return arena_copy(arena, &kernel, sizeof kernel);
}

const TritonKernel *triton_read_beside(Arena *arena, const char *ptx_path)
{
    if (!string_ends_with(ptx_path, ".ptx"))
        return &NONE;
    const char *path =
        string_format(arena, "%.*s.json", (int)(strlen(ptx_path) - strlen(".ptx")), ptx_path);
    Slice json;
    return file_read_text(arena, path, &json) ? &NONE : triton_parse(arena, path, json);
}
