// Checks PTX from standard input with libptxtidy, and lists each diagnostic with its fixes.
//
//     cc check.c $(pkg-config --cflags --libs ptxtidy) -o check
//     ./check sm_80 <distance.ptx
#include <ptxtidy.h>
#include <stdio.h>

static void print_fix(const ptxtidy_fix *fix)
{
    printf("  %s fix: %s\n", ptxtidy_fix_is_safe(fix) ? "safe" : "unsafe", ptxtidy_fix_title(fix));
    const ptxtidy_passage *edit;
    for (size_t i = 0; (edit = ptxtidy_fix_edit(fix, i)); i++)
        printf("    bytes %zu to %zu become \"%s\"\n", edit->place.start, edit->place.end,
               edit->text);
}

static void print_diagnostic(const ptxtidy_diagnostic *diagnostic)
{
    const ptxtidy_place *place = ptxtidy_diagnostic_place(diagnostic);
    printf("%u:%u: %s [%s]\n", place->line, place->column, ptxtidy_diagnostic_message(diagnostic),
           ptxtidy_diagnostic_rule(diagnostic));
    const ptxtidy_fix *fix;
    for (size_t i = 0; (fix = ptxtidy_diagnostic_fix(diagnostic, i)); i++)
        print_fix(fix);
}

// Returns the exit status.
static int check(ptxtidy *tidy, const char *target, const char *text, size_t size)
{
    if (ptxtidy_set(tidy, "target", target) != PTXTIDY_OK) {
        fprintf(stderr, "%s\n", ptxtidy_problem(tidy));
        return 2;
    }
    ptxtidy_result *result;
    if (ptxtidy_check(tidy, "kernel.ptx", text, size, &result) != PTXTIDY_OK) {
        fputs("out of memory\n", stderr);
        return 2;
    }
    const ptxtidy_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = ptxtidy_result_diagnostic(result, i)); i++)
        print_diagnostic(diagnostic);
    int status = ptxtidy_result_errors(result) > 0;
    ptxtidy_result_destroy(result);
    return status;
}

int main(int argc, char **argv)
{
    static char text[1 << 24];
    size_t size = argc == 2 ? fread(text, 1, sizeof text, stdin) : 0;
    if (!feof(stdin)) {
        fputs("usage: check TARGET <FILE, for a file below 16 MiB\n", stderr);
        return 2;
    }
    ptxtidy *tidy = ptxtidy_create();
    int status = tidy ? check(tidy, argv[1], text, size) : 2;
    ptxtidy_destroy(tidy);
    return status;
}
