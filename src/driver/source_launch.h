// Tells the block machine how the source launches a compiled kernel, if a <<<>>> with a constant
// block is known to be for that very instantiation.
#ifndef PTXTIDY_DRIVER_SOURCE_LAUNCH_H
#define PTXTIDY_DRIVER_SOURCE_LAUNCH_H

#include "cudalint/launches.h"
#include "driver/provenance.h"
#include "machine/launch.h"

// Those in the source that was compiled, and in the files that the module names in .file.
LaunchSites source_launch_sites(Arena *arena, const Provenance *from, const Strings *files,
                                const Release *release, const Target *gpu);

// `kernel` is its name in the PTX. What the sites leave open is not set.
Launch source_launch_of(Arena *arena, const LaunchSites *sites, const char *kernel);

#endif
