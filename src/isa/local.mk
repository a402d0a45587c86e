libcore_la_SOURCES += \
    src/isa/actions.h \
    src/isa/calculate.c src/isa/calculate.h \
    src/isa/evaluate.c src/isa/evaluate.h \
    src/isa/form.c src/isa/form.h \
    src/isa/isa.c src/isa/isa.h \
    src/isa/scalar.c src/isa/scalar.h \
    src/isa/tables.h

include src/isagen/local.mk
