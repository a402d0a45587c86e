libcore_la_SOURCES += \
    src/report/diff.c src/report/diff.h \
    src/report/display.c src/report/display.h \
    src/report/excerpt.c src/report/excerpt.h \
    src/report/fingerprint.c src/report/fingerprint.h \
    src/report/github.c \
    src/report/json.c \
    src/report/json_value.c src/report/json_value.h \
    src/report/report.c src/report/report.h \
    src/report/repository.c src/report/repository.h \
    src/report/sarif.c \
    src/report/terminal.c

check_PROGRAMS += src/tests/report_test
dist_check_SCRIPTS += src/tests/formats_test.sh
