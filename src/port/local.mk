libcore_la_SOURCES += \
    src/port/document.c \
    src/port/finding.c \
    src/port/json.c \
    src/port/port.c src/port/port.h \
    src/port/route.c
dist_check_SCRIPTS += src/tests/port_test.sh
