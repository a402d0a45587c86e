// The members of an ar archive, as GNU, BSD and Microsoft write it. libarchive would do this, but
// does not read thin archives.
#ifndef PTXTIDY_BINARY_ARCHIVE_H
#define PTXTIDY_BINARY_ARCHIVE_H

#include "base/text.h"

#define ARCHIVE_SIGNATURE "!<arch>\n"
#define THIN_ARCHIVE_SIGNATURE "!<thin>\n"

typedef struct {
    Slice name;     // in a thin archive, the path from the archive's folder
    Slice contents; // empty in a thin archive
} ArchiveMember;

typedef VECTOR(ArchiveMember) ArchiveMembers;

// Adds all members but the tables of symbols and names. Returns NULL, or why it had to stop.
const char *archive_read(Arena *arena, Slice file, ArchiveMembers *members);

#endif
