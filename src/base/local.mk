libcore_la_SOURCES += \
    src/base/arena.c src/base/arena.h \
    src/base/ascii.h \
    src/base/clock.c src/base/clock.h \
    src/base/common.h \
    src/base/demangle.c src/base/demangle.h \
    src/base/encoding.c src/base/encoding.h \
    src/base/file.c src/base/file.h \
    src/base/lookalike.c src/base/lookalike.h \
    src/base/map.c src/base/map.h \
    src/base/names.c src/base/names.h \
    src/base/os.h src/base/posix/os.c \
    src/base/path.c src/base/path.h \
    src/base/settings.c src/base/settings.h \
    src/base/source.c src/base/source.h \
    src/base/spelling.c src/base/spelling.h \
    src/base/text.c src/base/text.h \
    src/base/threads.c src/base/threads.h \
    src/base/vector.c src/base/vector.h

# Only the self-contained programs are built with musl and for Windows.
EXTRA_DIST += \
    src/base/posix/musl.c \
    src/base/windows/os.c \
    src/base/windows/process.c \
    src/base/windows/program.manifest \
    src/base/windows/strings.c \
    src/base/windows/system.h

check_PROGRAMS += src/tests/source_test
