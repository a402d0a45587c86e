libcore_la_SOURCES += \
    src/link/link.h \
    src/link/collect.c \
    src/link/compare.c src/link/compare.h \
    src/link/report.c \
    src/link/resolve.c \
    src/link/symbols.h
dist_check_SCRIPTS += src/tests/link_test.sh
EXTRA_DIST += src/tests/link_pairs.awk
