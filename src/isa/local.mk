libcore_la_SOURCES += src/isa/scalar.c src/isa/scalar.h
