// Takes an imported program to what is printed: which kernels, in what order and under what names,
// with the structs and functions that they need.
#pragma once

#include "compiler/module/program.h"

void build_program(Program *program);
