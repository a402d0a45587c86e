// Works out the expressions of Python that texts are made with. Whatever else gives an unknown.
#ifndef PTXTIDY_HOST_PYTHON_EVALUATE_H
#define PTXTIDY_HOST_PYTHON_EVALUATE_H

#include "host/python/names.h"

Object python_evaluate(Context context, Lexemes code);

#endif
