// A .ptx-tidy file. This knows its layout; what the options mean is for the caller.
#ifndef PTXTIDY_PROJECT_CONFIG_H
#define PTXTIDY_PROJECT_CONFIG_H

#include "base/settings.h"

#define CONFIG_NAME ".ptx-tidy"

// The options at the top of the file, or those under one heading.
typedef struct {
    Strings patterns;        // none at the top
    VECTOR(Setting) choices; // one for each item of a list, with paths made absolute
    VECTOR(Setting) launch;  // block, cluster, shared and param
    const char *kernels; // the pattern of [kernel PATTERN], or NULL; such a one has no `patterns`
} ConfigSection;

typedef struct {
    Settings settings;  // has the first problem
    const char *folder; // where its paths and patterns start
    VECTOR(ConfigSection) sections;
    Strings excluded;
    const char *database, *baseline; // absolute, or NULL
} Config;

// `path` is absolute, as are those of the files that the others take.
Config config_read(Arena *arena, const char *path, Slice text);
bool config_excludes(const Config *config, const char *path);
bool config_section_applies(const Config *config, const ConfigSection *section, const char *path);

#endif
