libcore_la_SOURCES += \
    src/binary/archive.c src/binary/archive.h \
    src/binary/binary.c src/binary/binary.h \
    src/binary/bytes.h \
    src/binary/elf.c src/binary/elf.h \
    src/binary/fatbin.c src/binary/fatbin.h

check_PROGRAMS += src/tests/binary_test
dist_check_SCRIPTS += src/tests/binaries_test.sh
