// isagen tables|effects FILE.isa... writes C to standard output.
#include <stdlib.h>

#include "isagen/isagen.h"

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: isagen tables|effects FILE.isa...\n", stderr);
        return EXIT_FAILURE;
    }
    isagen_arena = arena_create(NULL);
    Lines written = {0};
    for (int i = 2; i < argc; i++)
        lines_read(&written, argv[i]);
    if (!written.count)
        fail(&(Line){.path = argv[2]}, "the tables are empty");

    Lines spliced = lines_splice_blocks(&written);
    Lines lines = lines_expand_kinds(&spliced);
    vocabulary_declare(&lines);
    if (string_equals(argv[1], "effects")) {
        effects_write(stdout);
    } else {
        forms_compile(&lines);
        tables_write(stdout);
    }
    arena_destroy(isagen_arena);
    return fclose(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
