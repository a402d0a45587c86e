libcore_la_SOURCES += \
    src/report/diff.c src/report/diff.h \
    src/report/display.c src/report/display.h \
    src/report/excerpt.c src/report/excerpt.h \
    src/report/json.c \
    src/report/report.c src/report/report.h \
    src/report/terminal.c

check_PROGRAMS += src/tests/report_test
