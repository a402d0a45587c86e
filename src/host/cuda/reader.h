// Reads a CUDA source as its compiler would, once for each class of targets that see the same code.
#ifndef PTXTIDY_HOST_CUDA_READER_H
#define PTXTIDY_HOST_CUDA_READER_H

#include "host/cuda/unit.h"
#include "target/target.h"
#include "target/toolchain.h"

// Keeps the headers that it has read, so it belongs to one thread. They are not read again, even
// if they change.
typedef struct CudaReader CudaReader;

typedef struct {
    Source *source;
    Source *header; // is read in the place of the file that its path names; may be NULL
    const Toolchain *toolchain;
    const Release *release;
    const Target *const *targets; // at most MOST_TARGETS
    uint32_t target_count;
    // No target was chosen. Targets are then tried only while they show new asm, and so are values
    // for the macros that nothing defines.
    bool explores;
    bool tries_old_toolkits;  // as well, since none was chosen
    bool reads_headers;       // if not, they only give macros
    bool reads_small_headers; // even so, if they have little text in all
    bool keeps_files;         // the sources of the last reading stay valid

    // The unit lives until this returns. unit_scan() has not been called on it.
    void (*visit)(void *context, CUnit *unit);
    void *context;
} ReadRequest;

typedef enum {
    GAP_MISSING_INCLUDE,
    GAP_LIMIT,      // a limit was reached, or something was never closed
    GAP_UNREAD_ASM, // a statement that may be compiled, and that no pass has led to
} GapKind;

// Something that was not read.
typedef struct {
    GapKind kind;
    Location location;
    const char *message;
} Gap;

typedef VECTOR(Gap) Gaps;

CudaReader *cuda_reader_create(Arena *arena);
// Whether a header that it has looked for has changed, appeared or gone since.
bool cuda_reader_is_stale(const CudaReader *reader);
// The header with the same stem that includes `source`, or NULL. It lives in the source's arena.
Source *cuda_find_companion(CudaReader *reader, const Source *source);
// The real paths of the files that `source` names in an #include, in any branch, if `wants` the
// name and one of the two files mentions asm. System headers are left out.
Strings cuda_find_includes(CudaReader *reader, Source *source, const Toolchain *toolchain,
                           bool (*wants)(const char *name));
// The gaps are in `arena`. Their sources, like those of the units, last until the next call.
Gaps cuda_read(CudaReader *reader, const ReadRequest *request, Arena *arena);

#endif
