libcore_la_SOURCES += \
    src/manual/choices.c src/manual/choices.h \
    src/manual/forms.c \
    src/manual/manual.h \
    src/manual/page.c \
    src/manual/operands.c src/manual/operands.h

dist_check_SCRIPTS += src/tests/explain_test.sh
