// Writes and reads the files of verdicts that record.h describes.
#include "tools/record.h"

static const char HEADING[] = "# ptxas ";

void record_write_release(FILE *file, const Release *release)
{
    fprintf(file, "%s%s\n", HEADING, release->name);
}

void record_write(FILE *file, const Batch *batch, const char *statement, Verdict verdict)
{
    fprintf(file, "%s\t%u.%u\t%s\t%s\n", verdict.kind == VERDICT_ACCEPTED ? "ok" : "error",
            VERSION_ARGS(batch->version), batch->target->name, statement);
}

const Release *record_read_release(FILE *file, const Catalog *catalog)
{
    char line[BUFSIZ];
    if (!fgets(line, sizeof line, file) || !string_starts_with(line, HEADING))
        return NULL;
    Slice rest = slice_of(line + strlen(HEADING));
    return catalog_find_release(catalog, slice_split(&rest, '\n'));
}

bool record_read(FILE *file, Batch *batch, Verdict *verdict)
{
    char line[BUFSIZ];
    if (!fgets(line, sizeof line, file))
        return false;
    Slice rest = slice_of(line);
    bool is_valid = slice_is(slice_split(&rest, '\t'), "ok");
    *verdict = (Verdict){is_valid ? VERDICT_ACCEPTED : VERDICT_REFUSED, "ptxas refused it"};
    Slice version = slice_split(&rest, '\t');
    batch->target = catalog_find_target(batch->catalog, slice_split(&rest, '\t'));
    if (version.length != strlen("9.2") || !batch->target)
        return false;
    batch->version = (PtxVersion)(10 * (version.bytes[0] - '0') + version.bytes[2] - '0');
    batch->statements = (Strings){0};
    VECTOR_PUSH(batch->arena, &batch->statements,
                slice_copy(batch->arena, slice_split(&rest, '\n')));
    return true;
}
