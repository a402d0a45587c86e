libcore_la_SOURCES += src/syntax/ast.h src/syntax/instruction.h src/syntax/parse.h
