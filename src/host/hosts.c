#include "host/hosts.h"

#include <assert.h>

#include "host/julia/julia.h"
#include "host/llvm/llvm.h"
#include "host/python/python.h"
#include "host/rust/rust.h"

static void (*const READERS[])(HostFile *file) = {
    [LANGUAGE_PYTHON] = python_read, [LANGUAGE_MOJO] = python_read, [LANGUAGE_RUST] = rust_read,
    [LANGUAGE_JULIA] = julia_read,   [LANGUAGE_LLVM] = llvm_read,   [LANGUAGE_MLIR] = mlir_read,
};

// What cannot be read may hold any number of statements, and counts as one.
static void add_unread(HostFile *file, uint32_t offset, const char *cause)
{
    site_add(file, (Site){{offset, offset + 1},
                          MACHINE_NVIDIA,
                          .template = traced_create(file->arena),
                          .skipped = cause,
                          .constraints = traced_create(file->arena)});
}

HostFile host_read(Arena *arena, Source *source, Language language)
{
    assert(language_is_host(language));
    HostFile file = {arena, source, language, .steps = MOST_HOST_STEPS};
    if (!language_may_hold_asm(language, source->bytes))
        return file;
    if (source->size > LARGEST_HOST_FILE) {
        add_unread(&file, 0, "the file is larger than 64 MiB");
        return file;
    }
    file.lexemes = lexemes_read(arena, language, source_text(source));
    READERS[language](&file);
    for (const Lexeme *at = file.lexemes.at; at < file.lexemes.end; at++)
        if (at->kind == LEXEME_UNCLOSED && language_may_hold_asm(language, at->text.bytes))
            add_unread(&file, lexeme_span(source, at).start,
                       "this string or comment is never closed");
    sites_select(&file);
    return file;
}
