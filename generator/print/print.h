// Writes a finished program as Python, and says in words what it does.
#pragma once

#include "common/buffer.h"
#include "generator/finish/extents.h"

// `description` becomes the kernel's docstring if its author writes them. Both texts are padded.
void print_module(const Program *program, Str kernel_name, Str description, Buffer *out);

// The kernel's structs, and its signature on one line.
void print_interface(const Program *program, Str kernel_name, Buffer *out);

// As JSON.
void print_launch(const ExtentMap *map, Buffer *out);

void print_kernel_name(const Program *program, Buffer *out);

// False if a slot that the sentence needs stayed empty.
bool print_description(const Program *program, Buffer *out);
