// Finds the asm statements of Rust: asm!("template", ..., name = out(reg32) x, options(...))
#ifndef PTXTIDY_HOST_RUST_RUST_H
#define PTXTIDY_HOST_RUST_RUST_H

#include "host/common/site.h"

void rust_read(HostFile *file);

#endif
