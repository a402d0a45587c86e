#include "project/foreign.h"

enum { SAMPLE_SIZE = 4096, ELF_MACHINE_OFFSET = 18, ELF_MACHINE_CUDA = 190 };

#define EXTRACT "`ptx-tidy FILE` checks the PTX that it holds, unless FILE is named like PTX"
#define COMPILE_IR "`llc -march=nvptx64 -mcpu=sm_80 FILE -o - | ptx-tidy -` checks the PTX for it"
#define RECOMPILE "machine code cannot be turned back; compile the source with `nvcc -ptx`"

static const ForeignKind CUBIN = {"a cubin", RECOMPILE};
static const ForeignKind SASS = {"a SASS listing", RECOMPILE};
static const ForeignKind FATBIN = {"a fatbin", EXTRACT};
static const ForeignKind HOST_CODE = {"a program, library or object file", EXTRACT};
static const ForeignKind LLVM_IR = {"LLVM IR", COMPILE_IR};
static const ForeignKind BITCODE = {"LLVM bitcode", COMPILE_IR};
static const ForeignKind COMPRESSED = {"a compressed file", "unpack it first"};

typedef struct {
    const char *start;
    const ForeignKind *kind;
} Sign;

static const Sign FILE_STARTS[] = {
    {"\177ELF", &HOST_CODE},       {"!<arch>\n", &HOST_CODE}, {"MZ\x90", &HOST_CODE},
    {"\x50\xED\x55\xBA", &FATBIN}, {"BC\xC0\xDE", &BITCODE},  {"\xDE\xC0\x17\x0B", &BITCODE},
    {"\x1F\x8B", &COMPRESSED},     {"\3757zXZ", &COMPRESSED}, {"\x28\xB5\x2F\xFD", &COMPRESSED},
    {"PK\3\4", &COMPRESSED},       {"BZh91AY", &COMPRESSED},
};

static const Sign LINE_STARTS[] = {
    {"; ModuleID", &LLVM_IR},
    {"source_filename =", &LLVM_IR},
    {"target datalayout", &LLVM_IR},
    {"target triple", &LLVM_IR},
    {"define ", &LLVM_IR},
    {"code for sm_", &SASS},
    {".headerflags", &SASS},
    {".elftype", &SASS},
    {"/*0000*/", &SASS},
};

static const ForeignKind *match_start(Slice text, const Sign *signs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slice_starts_with(text, signs[i].start))
            return signs[i].kind;
    return NULL;
}

const ForeignKind *foreign_binary_kind(Slice bytes)
{
    const ForeignKind *kind = match_start(bytes, FILE_STARTS, COUNT_OF(FILE_STARTS));
    bool is_cubin = kind == &HOST_CODE && bytes.length > ELF_MACHINE_OFFSET &&
                    (unsigned char)bytes.bytes[ELF_MACHINE_OFFSET] == ELF_MACHINE_CUDA;
    return is_cubin ? &CUBIN : kind;
}

const ForeignKind *foreign_kind(const Source *source)
{
    Slice text = source_text(source);
    const ForeignKind *kind = foreign_binary_kind(text);
    if (kind)
        return kind;

    // A comment before the header may quote anything, so a header anywhere in the sample wins.
    Slice sample = {text.bytes, MIN(text.length, SAMPLE_SIZE)};
    bool is_in_comment = false;
    for (Slice rest = sample; rest.length;) {
        Slice line = slice_split(&rest, '\n');
        while (line.length && (line.bytes[0] == ' ' || line.bytes[0] == '\t'))
            line = slice_after(line, 1);
        if (slice_starts_with(line, ".version") || slice_starts_with(line, "Fatbin ptx code"))
            return NULL;
        if (!kind && !is_in_comment)
            kind = match_start(line, LINE_STARTS, COUNT_OF(LINE_STARTS));
        is_in_comment |= slice_starts_with(line, "/*");
    }
    return kind;
}
