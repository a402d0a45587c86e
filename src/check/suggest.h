// Finds the name in scope that an undeclared one was meant to be.
#ifndef PTXTIDY_CHECK_SUGGEST_H
#define PTXTIDY_CHECK_SUGGEST_H

#include "check/check.h"

// NULL if nothing is near. The text lasts until the current item is checked.
const char *suggest_name(Checker *checker, const Name *name);

#endif
