// Stands in for nvcc where no shell script can. It logs its arguments to `calls`, one to a line,
// puts `made.ptx` into the folder of --keep-dir, and exits with the status in STATUS.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char KEEP[] = "--keep-dir";

static void keep_in(const char *folder)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/k.ptx", folder);
    FILE *from = fopen("made.ptx", "rb"), *to = fopen(path, "wb");
    if (!from || !to)
        abort();
    for (int byte; (byte = getc(from)) != EOF;)
        putc(byte, to);
    fclose(from);
    fclose(to);
}

int main(int count, char **words)
{
    FILE *calls = fopen("calls", "ab");
    if (!calls)
        abort();
    for (int i = 1; i < count; i++) {
        fprintf(calls, "%s\n", words[i]);
        if (strcmp(words[i - 1], KEEP) == 0)
            keep_in(words[i]);
    }
    fclose(calls);

    const char *flags = getenv("NVCC_APPEND_FLAGS"), *status = getenv("STATUS");
    const char *keep = flags ? strstr(flags, KEEP) : NULL;
    if (keep)
        keep_in(keep + sizeof KEEP);
    puts("said by nvcc");
    return status ? (int)strtol(status, NULL, 10) : 0;
}
